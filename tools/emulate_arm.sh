#!/usr/bin/env bash
# Through a link FOLDER/emulated/NAME, runs the Arm program FOLDER/bin/NAME under qemu-user. The program takes the link
# for its own name, so a death test that starts it again comes back here, and the kernel needs no binfmt_misc.
# The processor has ARMv8.0 and no more, so an instruction that some boards lack is a failure.
exec qemu-aarch64 -cpu cortex-a57 -L /usr/aarch64-linux-gnu -0 "$0" "${0%/*}/../bin/${0##*/}" "$@"
