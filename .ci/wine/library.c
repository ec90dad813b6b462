/* Where a DLL starts, such as a proc macro. */
int _DllMainCRTStartup(void *module, unsigned reason, void *reserved) { return 1; }
