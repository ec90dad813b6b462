fn main() -> std::process::ExitCode {
    harness::run(|io| match io.read()? {
        0 => io.write_line("1 2 3"),
        value => io.write_line(guard::read(&std::cell::RefCell::new(value))),
    })
}
