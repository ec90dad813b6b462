/* What rustc's output expects of Visual Studio's C library, and mingw's lacks. */
int _fltused;
void *type_info[1] __asm__("\"??_7type_info@@6B@\"");
extern char _tls_used;
void *keep_tls = &_tls_used;
__asm__(".globl __chkstk\n__chkstk: jmp ___chkstk_ms");
void __main(void) {}
