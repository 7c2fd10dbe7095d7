/* A libcuda.so.1 that has almost none of the driver's functions. */
__attribute__((visibility("default"))) int cuInit(unsigned flags) {
    return (int)flags;
}
