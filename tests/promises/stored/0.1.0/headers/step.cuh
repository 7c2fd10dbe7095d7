constexpr float step = 0.5f;
