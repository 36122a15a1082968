// The demo's files are compiled in as a folder, which the compiler does not watch by itself.
fn main() {
    println!("cargo::rerun-if-changed=../../fixtures/demo");
}
