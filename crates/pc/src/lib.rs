//! A real-mode PC with a VGA card.
