/* Where a program starts. */
#include <windows.h>
int main(int, char **);

/* Wine 8 exits with 0 after a stack overflow. Queue behind Rust's handler, and exit as Windows does. */
static LONG die(EXCEPTION_POINTERS *e) { return TerminateProcess((HANDLE)-1, STATUS_STACK_OVERFLOW); }
static LONG queue(EXCEPTION_POINTERS *e) {
    if (e->ExceptionRecord->ExceptionCode == STATUS_STACK_OVERFLOW) AddVectoredExceptionHandler(0, die);
    return EXCEPTION_CONTINUE_SEARCH;
}
void mainCRTStartup(void) { AddVectoredExceptionHandler(0, queue); exit(main(0, 0)); }
