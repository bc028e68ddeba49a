"""Derive an output's permissions from its inputs, so that it is never more widely readable than they are."""

import os
import stat
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

UNRESTRICTED_MODE = stat.S_IRWXU | stat.S_IRWXG | stat.S_IRWXO


@dataclass(frozen=True)
class FilePermissions:
    """Masks of the permission bits that an output may have.

    Attributes:
        file_mask: The bits that all input files allow.
        directory_masks: The bits that each restricted ancestor directory of an input allows.
    """

    file_mask: int = UNRESTRICTED_MODE
    directory_masks: dict[Path, int] = field(default_factory=dict)

    @classmethod
    def from_paths(cls, paths: Iterable[Path], from_pipe: bool = False) -> FilePermissions:
        """Return the permissions of the inputs `paths`. Input `from_pipe` has no mode, so it counts as private."""
        if os.name != "posix":  # Windows uses access control lists instead of permission bits
            return cls()
        files = {path.resolve() for path in paths if path.is_file()}
        file_mask = stat.S_IRWXU if from_pipe else UNRESTRICTED_MODE
        for path in files:
            file_mask &= _compute_mask(path, stat.S_IRGRP, stat.S_IROTH)
        ancestors = {directory for path in files for directory in path.parents}
        masks = {directory: _compute_mask(directory, stat.S_IXGRP, stat.S_IXOTH) for directory in ancestors}
        return cls(file_mask, {directory: mask for directory, mask in masks.items() if mask != UNRESTRICTED_MODE})

    def get_output_mask(self, output_path: Path) -> int:
        """Return the bits that `output_path` may have. A restricted directory that contains it already protects it."""
        mask = self.file_mask
        for directory, directory_mask in self.directory_masks.items():
            if not output_path.is_relative_to(directory):
                mask &= directory_mask
        return mask


PRIVATE = FilePermissions(stat.S_IRWXU)


def _compute_mask(path: Path, group_bit: int, others_bit: int) -> int:
    status = path.stat()
    allows_others = status.st_mode & others_bit
    # The output belongs to this process's group, which may differ from the input's group.
    allows_group = status.st_mode & group_bit and (allows_others or status.st_gid == os.getegid())
    return stat.S_IRWXU | (stat.S_IRWXG if allows_group else 0) | (stat.S_IRWXO if allows_others else 0)
