// The wide functions take any name, where the narrow ones take only those in the user's code page.
#include "disk.h"

#include <errno.h>
#include <string.h>

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#define PATH_CAPACITY (FV_MAX_PATH + 1)
#define MAX_WRITE (1U << 30)

static int last_failure(void) {
    switch (GetLastError()) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_DRIVE:
    case ERROR_INVALID_NAME:
    case ERROR_BAD_NETPATH:
        return ENOENT;
    case ERROR_ACCESS_DENIED:
    case ERROR_WRITE_PROTECT:
        return EACCES;
    case ERROR_SHARING_VIOLATION:
    case ERROR_LOCK_VIOLATION:
        return EBUSY;
    case ERROR_FILE_EXISTS:
        return EEXIST;
    case ERROR_DISK_FULL:
        return ENOSPC;
    case ERROR_FILENAME_EXCED_RANGE:
    case ERROR_INSUFFICIENT_BUFFER:
        return ENAMETOOLONG;
    case ERROR_NO_UNICODE_TRANSLATION:
        return EILSEQ;
    default:
        return EIO;
    }
}

static bool widen(const char *path, wchar_t wide[PATH_CAPACITY]) {
    return MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, wide, PATH_CAPACITY) > 0;
}

// None, for what does not exist.
static DWORD attributes_of(const wchar_t *path) {
    DWORD attributes = GetFileAttributesW(path);
    return attributes == INVALID_FILE_ATTRIBUTES ? 0 : attributes;
}

int fv_disk_open(const char *path, FILE **file, uint64_t *size) {
    wchar_t wide[PATH_CAPACITY];
    WIN32_FILE_ATTRIBUTE_DATA status;
    if (!widen(path, wide) || !GetFileAttributesExW(wide, GetFileExInfoStandard, &status)) {
        return last_failure();
    }
    if (status.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) {
        return EISDIR;
    }
    *size = (uint64_t)status.nFileSizeHigh << 32 | status.nFileSizeLow;
    *file = _wfopen(wide, L"rb");
    return *file ? 0 : errno;
}

// From \\?\C:\folder or \\?\UNC\server\share to C:/folder or //server/share.
static int simplify_final_path(wchar_t *final, char real[PATH_CAPACITY]) {
    for (wchar_t *c = final; *c; c++) {
        *c = *c == L'\\' ? L'/' : *c;
    }
    wchar_t *start = final + wcslen(L"//?/");
    if (wcsncmp(start, L"UNC/", 4) == 0) {
        start += wcslen(L"UN");
        start[0] = L'/';
    }
    int size = WideCharToMultiByte(CP_UTF8, 0, start, -1, real, PATH_CAPACITY, NULL, NULL);
    return size > 0 ? 0 : last_failure();
}

int fv_disk_real_path(const char *path, char real[FV_MAX_PATH + 1]) {
    wchar_t wide[PATH_CAPACITY];
    if (!widen(path, wide)) {
        return last_failure();
    }
    HANDLE file = CreateFileW(wide, 0, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                              OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
    if (file == INVALID_HANDLE_VALUE) {
        return last_failure();
    }
    DWORD length = GetFinalPathNameByHandleW(file, wide, PATH_CAPACITY, VOLUME_NAME_DOS);
    int failure = length == 0 ? last_failure() : length >= PATH_CAPACITY ? ENAMETOOLONG : 0;
    CloseHandle(file);
    return failure == 0 ? simplify_final_path(wide, real) : failure;
}

int fv_disk_follow_links(const char *path, char target[FV_MAX_PATH + 1]) {
    wchar_t wide[PATH_CAPACITY];
    if (!widen(path, wide)) {
        return last_failure();
    }
    DWORD attributes = attributes_of(wide);
    if (attributes & FILE_ATTRIBUTE_REPARSE_POINT && !(attributes & FILE_ATTRIBUTE_DIRECTORY)) {
        return fv_disk_real_path(path, target);
    }
    return snprintf(target, PATH_CAPACITY, "%s", path) < PATH_CAPACITY ? 0 : ENAMETOOLONG;
}

static int create_beside(const char *path, wchar_t wide_name[PATH_CAPACITY], HANDLE *file) {
    int failure = EEXIST;
    for (int attempt = 0; failure == EEXIST && attempt < FV_TEMPORARY_NAME_TRIES; attempt++) {
        char name[PATH_CAPACITY];
        if (!fv_disk_temporary_name(path, (long)GetCurrentProcessId(), attempt, name) ||
            !widen(name, wide_name)) {
            return ENAMETOOLONG;
        }
        *file = CreateFileW(wide_name, GENERIC_WRITE, 0, NULL, CREATE_NEW, 0, NULL);
        failure = *file == INVALID_HANDLE_VALUE ? last_failure() : 0;
    }
    return failure;
}

static int write_all(HANDLE file, const char *bytes, size_t size) {
    while (size > 0) {
        DWORD written = 0;
        if (!WriteFile(file, bytes, size < MAX_WRITE ? (DWORD)size : MAX_WRITE, &written, NULL)) {
            return last_failure();
        }
        bytes += written;
        size -= written;
    }
    return FlushFileBuffers(file) ? 0 : last_failure();
}

// Not ReplaceFile, which can fail after it has taken the old file away.
static int replace_entry(const char *path, const void *bytes, size_t size) {
    wchar_t wide[PATH_CAPACITY];
    if (!widen(path, wide)) {
        return last_failure();
    }
    DWORD attributes = attributes_of(wide);
    if (attributes & (FILE_ATTRIBUTE_DIRECTORY | FILE_ATTRIBUTE_READONLY)) {
        return attributes & FILE_ATTRIBUTE_DIRECTORY ? EISDIR : EACCES;
    }
    wchar_t temporary[PATH_CAPACITY];
    HANDLE file = NULL;
    int failure = create_beside(path, temporary, &file);
    if (failure != 0) {
        return failure;
    }
    failure = write_all(file, bytes, size);
    CloseHandle(file);
    if (failure == 0 && !MoveFileExW(temporary, wide, MOVEFILE_REPLACE_EXISTING)) {
        failure = last_failure();
    }
    if (failure != 0) {
        DeleteFileW(temporary);
    }
    return failure;
}

int fv_disk_replace(const char *path, const void *bytes, size_t size, fv_link_rule rule) {
    if (rule == FV_LINK_REPLACE) {
        return replace_entry(path, bytes, size);
    }
    char target[PATH_CAPACITY];
    int failure = fv_disk_follow_links(path, target);
    return failure == 0 ? replace_entry(target, bytes, size) : failure;
}
