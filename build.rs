//! Gives the Windows program its icon, and the name and version that Explorer shows.

const ICON: &str = "assets/dragback.ico";

fn main() -> std::io::Result<()> {
    println!("cargo::rerun-if-changed={ICON}");
    let is_set = |name| std::env::var_os(name).is_some();
    if is_set("CARGO_CFG_WINDOWS") && is_set("CARGO_FEATURE_WINDOWED") {
        let mut resource = winresource::WindowsResource::new();
        (resource
            .set_icon(ICON)
            .set("ProductName", "Dragback")
            .set("FileDescription", "Dragback"))
        .compile()?;
    }
    Ok(())
}
