use std::process::exit as quit;

fn main() -> std::process::ExitCode {
    harness::run(|io| {
        io.write_line(1)?;
        println!("2");
        io.write_line(3)?;
        quit(0)
    })
}
