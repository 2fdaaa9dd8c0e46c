//! Manifests, imports, diffs and races of old programs.
