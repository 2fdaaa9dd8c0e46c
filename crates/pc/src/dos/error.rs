//! DOS's error codes.

/// A DOS error code, which is also what Pascal's `IOResult` returns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, thiserror::Error)]
#[error("DOS error {0}")]
pub struct DosError(pub u16);

impl DosError {
    pub const INVALID_FUNCTION: Self = Self(1);
    pub const FILE_NOT_FOUND: Self = Self(2);
    pub const PATH_NOT_FOUND: Self = Self(3);
    pub const TOO_MANY_OPEN_FILES: Self = Self(4);
    pub const ACCESS_DENIED: Self = Self(5);
    pub const INVALID_HANDLE: Self = Self(6);
    pub const OUT_OF_MEMORY: Self = Self(8);
    pub const INVALID_BLOCK: Self = Self(9);
    pub const INVALID_FORMAT: Self = Self(11);
    pub const FILE_EXISTS: Self = Self(80);
    pub const NO_MORE_FILES: Self = Self(18);
}
