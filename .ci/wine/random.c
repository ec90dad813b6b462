/* The source of random numbers that Rust's std wants, and Wine 8 lacks. */
char SystemFunction036(void *, unsigned);
__declspec(dllexport) int ProcessPrng(void *p, unsigned long long n) { return SystemFunction036(p, n); }
