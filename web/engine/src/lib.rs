//! munus as a WebAssembly module. The page writes a request into a buffer, calls `reply`, and reads the same buffer.

use std::cell::RefCell;

thread_local! {
    static BUFFER: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

#[link(wasm_import_module = "page")]
unsafe extern "C" {
    safe fn progress(what: *const u8, length: usize, done: f64, steps: f64);
}

/// Makes room for a request of so many bytes, and gives its address.
#[unsafe(no_mangle)]
pub extern "C" fn room(length: usize) -> *mut u8 {
    BUFFER.with_borrow_mut(|buffer| {
        *buffer = vec![0; length];
        buffer.as_mut_ptr()
    })
}

/// Puts the reply in place of the request, and gives its length.
#[unsafe(no_mangle)]
pub extern "C" fn reply() -> usize {
    let tell = |what: &str, done, steps| progress(what.as_ptr(), what.len(), done as f64, steps as f64);
    let reply = munus::workbench::reply(&String::from_utf8_lossy(&BUFFER.take()), tell);
    BUFFER.set(reply.into_bytes());
    BUFFER.with_borrow(Vec::len)
}

/// Where the reply lies.
#[unsafe(no_mangle)]
pub extern "C" fn address() -> *const u8 {
    BUFFER.with_borrow(|buffer| buffer.as_ptr())
}
