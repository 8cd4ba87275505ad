//! Laws for other programs.
