// Files, the clock and threads on Windows.
#include "base/system.h"

#ifdef _WIN32

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#define MAX_PATH_UNITS 4096

static atc_status windows_open(void *context, const char *path, void **file, uint64_t *bytes) {
    (void)context;
    wchar_t wide[MAX_PATH_UNITS];
    if (MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, wide, MAX_PATH_UNITS) == 0) {
        return ATC_NOT_FOUND;
    }
    // Shared in every way, so that a composer can replace a file while it plays.
    HANDLE handle =
        CreateFileW(wide, GENERIC_READ, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                    NULL, OPEN_EXISTING, FILE_ATTRIBUTE_NORMAL, NULL);
    if (handle == INVALID_HANDLE_VALUE) {
        const DWORD error = GetLastError();
        return error == ERROR_FILE_NOT_FOUND || error == ERROR_PATH_NOT_FOUND ? ATC_NOT_FOUND
                                                                              : ATC_IO_ERROR;
    }
    LARGE_INTEGER size;
    if (GetFileType(handle) != FILE_TYPE_DISK || !GetFileSizeEx(handle, &size)) {
        (void)CloseHandle(handle);
        return ATC_IO_ERROR;
    }
    *file = handle;
    *bytes = (uint64_t)size.QuadPart;
    return ATC_OK;
}

static atc_status windows_read(void *context, void *file, uint64_t offset, void *out,
                               size_t bytes) {
    (void)context;
    for (size_t done = 0; done < bytes;) {
        const DWORD wanted = bytes - done < MAXLONG ? (DWORD)(bytes - done) : MAXLONG;
        OVERLAPPED place = {.Offset = (DWORD)(offset + done),
                            .OffsetHigh = (DWORD)((offset + done) >> 32U)};
        DWORD got = 0;
        if (!ReadFile(file, (char *)out + done, wanted, &got, &place) || got == 0) {
            return ATC_IO_ERROR;
        }
        done += got;
    }
    return ATC_OK;
}

static void windows_close(void *context, void *file) {
    (void)context;
    (void)CloseHandle(file);
}

void atc_file_use_system(atc_host *host) {
    host->open_file = windows_open;
    host->read_file = windows_read;
    host->close_file = windows_close;
}

int64_t atc_clock_nanoseconds(void) {
    LARGE_INTEGER count;
    LARGE_INTEGER rate;
    (void)QueryPerformanceCounter(&count);
    (void)QueryPerformanceFrequency(&rate);
    return count.QuadPart / rate.QuadPart * 1000000000 +
           count.QuadPart % rate.QuadPart * 1000000000 / rate.QuadPart;
}

void atc_sleep_microseconds(int32_t microseconds) {
    Sleep(((DWORD)microseconds + 999) / 1000);
}

#ifndef ATC_NO_THREADS

typedef struct windows_thread {
    HANDLE thread, wakes;
} windows_thread;

static windows_thread *handles_of(atc_thread *thread) {
    return (windows_thread *)(void *)&thread->handles;
}

static DWORD WINAPI enter_thread(void *argument) {
    atc_thread *thread = argument;
    thread->run(thread);
    return 0;
}

bool atc_thread_start(atc_thread *thread) {
    windows_thread *handles = handles_of(thread);
    handles->wakes = CreateSemaphoreW(NULL, 0, MAXLONG, NULL);
    if (handles->wakes == NULL) {
        return false;
    }
    handles->thread = CreateThread(NULL, 0, enter_thread, thread, 0, NULL);
    if (handles->thread == NULL) {
        (void)CloseHandle(handles->wakes);
        return false;
    }
    return true;
}

void atc_thread_await(atc_thread *thread) {
    (void)WaitForSingleObject(handles_of(thread)->wakes, INFINITE);
}

void atc_thread_signal(atc_thread *thread) {
    (void)ReleaseSemaphore(handles_of(thread)->wakes, 1, NULL);
}

void atc_thread_join(atc_thread *thread) {
    (void)WaitForSingleObject(handles_of(thread)->thread, INFINITE);
    (void)CloseHandle(handles_of(thread)->thread);
    (void)CloseHandle(handles_of(thread)->wakes);
}

uintptr_t atc_thread_identity(void) {
    return GetCurrentThreadId();
}

#endif
#endif
