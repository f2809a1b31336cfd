"""Imposes on this process the rules for files in which Windows differs from Linux."""

import errno
import fcntl
import os
import stat

import psutil


def impose(monkeypatch):
    """Returns a set, to which a test adds the paths that another program has open."""
    held, created = set(), {}
    fsync, replace, unlink, real_stat = os.fsync, os.replace, os.unlink, os.stat

    def refuse_if_in_use(path):
        if os.path.isfile(path):  # noqa: PTH113
            is_open = str(path) in {*map(str, held), *(file.path for file in psutil.Process().open_files())}
            if is_open or not real_stat(path).st_mode & stat.S_IWUSR:
                raise PermissionError(errno.EACCES, "Access is denied", str(path))

    def windows_fsync(descriptor):
        if fcntl.fcntl(descriptor, fcntl.F_GETFL) & os.O_ACCMODE == os.O_RDONLY:
            raise OSError(errno.EBADF, "Bad file descriptor")
        fsync(descriptor)

    def windows_replace(source, target):
        refuse_if_in_use(source)
        refuse_if_in_use(target)
        replace(source, target)

    def windows_unlink(path, **options):
        refuse_if_in_use(path)
        unlink(path, **options)

    def windows_stat(path, **options):
        """`st_ctime` is when the file was created, which here is when it was first seen."""
        status = real_stat(path, **options)
        born = created.setdefault((str(path), status.st_ino), status.st_ctime_ns)
        times = {name: getattr(status, name) for name in dir(status) if name.startswith(("st_mtime", "st_atime"))}
        return os.stat_result(status, times | {"st_ctime": born / 1e9, "st_ctime_ns": born})

    for name, rule in {
        "fsync": windows_fsync,
        "replace": windows_replace,
        "unlink": windows_unlink,
        "stat": windows_stat,
    }.items():
        monkeypatch.setattr(os, name, rule)
    return held
