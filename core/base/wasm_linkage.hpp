#pragma once

// For the functions that the WebAssembly module and its host call in each other. Only the lint reads them natively.
#ifdef __wasm__
#define HELIPAD_IMPORT(group, name) __attribute__((import_module(group), import_name(name)))
#define HELIPAD_EXPORT(name) __attribute__((export_name(name)))
#else
#define HELIPAD_IMPORT(group, name)
#define HELIPAD_EXPORT(name)
#endif
