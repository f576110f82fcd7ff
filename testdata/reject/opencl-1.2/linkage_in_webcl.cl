// WebCL has neither `static` nor `extern`.
extern constant float exposure;
static float expose(float light) { return light * exposure; }
