//! The terminal, for a Windows program that opens no console of its own.

#![allow(unsafe_code, reason = "Windows has only C functions for this")]

use std::ptr::null_mut;

use windows_sys::Win32::System::Console::{
    ATTACH_PARENT_PROCESS, AttachConsole, GetStdHandle, STD_ERROR_HANDLE,
};
use windows_sys::Win32::UI::WindowsAndMessaging::{MB_ICONERROR, MessageBoxW};

/// Joins the terminal that started the program, if one did. Redirected output stays redirected.
pub fn attach() {
    // SAFETY: it takes no pointer, and failing changes nothing.
    unsafe { AttachConsole(ATTACH_PARENT_PROCESS) };
}

/// Shows `failure` in a box if it has nowhere to be printed, as after a double click.
pub fn show_if_unseen(failure: &str) {
    let wide = |text: &str| Vec::from_iter(text.encode_utf16().chain([0]));
    let (text, title) = (wide(failure), wide("Dragback"));
    // SAFETY: both strings end in a zero, and outlive the call.
    unsafe {
        if GetStdHandle(STD_ERROR_HANDLE).is_null() {
            MessageBoxW(null_mut(), text.as_ptr(), title.as_ptr(), MB_ICONERROR);
        }
    }
}
