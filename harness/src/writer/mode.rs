//! When written bytes leave the harness's buffer.
//!
//! Other code in a program can write to stdout before that buffer is sent, or exit without sending
//! it. xtask scans the sources for such code and selects a mode that is safe for it: through the
//! variable `SPATULA_OUTPUT_MODE` when it runs a crate, and through a feature when it bundles one.

#[derive(Clone, Copy, PartialEq)]
pub enum OutputMode {
    /// When the buffer is full, and before a read that could block.
    Buffered,
    /// At every write. On stdout this is line buffering, in order with std's `print!`.
    WriteThrough,
    /// At every write, and the sink is flushed too.
    #[cfg(any(feature = "unbuffered", not(feature = "bundled")))]
    Unbuffered,
}

/// A debug build is not timed, so a plain `cargo run` is in order without a scan.
#[cfg(all(any(feature = "write-through", debug_assertions), not(feature = "unbuffered")))]
const DEFAULT_MODE: OutputMode = OutputMode::WriteThrough;
#[cfg(not(any(feature = "write-through", debug_assertions, feature = "unbuffered")))]
const DEFAULT_MODE: OutputMode = OutputMode::Buffered;
#[cfg(feature = "unbuffered")]
const DEFAULT_MODE: OutputMode = OutputMode::Unbuffered;

/// A person reads a terminal, where stdout must stay in order with stderr.
pub fn select_mode(is_terminal: bool) -> OutputMode {
    let mut mode = DEFAULT_MODE;
    #[cfg(not(feature = "bundled"))]
    match std::env::var("SPATULA_OUTPUT_MODE").as_deref() {
        Ok("unbuffered") => mode = OutputMode::Unbuffered,
        Ok("write-through") if mode == OutputMode::Buffered => mode = OutputMode::WriteThrough,
        _ => {}
    }
    if is_terminal && mode == OutputMode::Buffered {
        mode = OutputMode::WriteThrough;
    }
    mode
}
