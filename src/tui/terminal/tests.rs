//! The program has no way to make it panic, so the test starts itself on a terminal, to do it there.

use std::io::Read;

use portable_pty::{CommandBuilder, PtySize, native_pty_system};

const IS_ON_THE_TERMINAL: &str = "WRAPWRIGHT_TEST_PANICS";

#[test]
fn a_panic_restores_the_terminal_and_is_reported_where_it_can_be_read() {
    if std::env::var_os(IS_ON_THE_TERMINAL).is_some() {
        super::give_back_on_panic();
        super::take().unwrap();
        panic!("the screen has a fault");
    }
    let pair = native_pty_system().openpty(PtySize::default()).unwrap();
    let modes_before = pair.master.get_termios();
    let mut command = CommandBuilder::new(std::env::current_exe().unwrap());
    command.args([
        "--exact",
        std::thread::current().name().unwrap(),
        "--nocapture",
    ]);
    command.env(IS_ON_THE_TERMINAL, "1");
    command.env("RUST_BACKTRACE", "0");
    let mut child = pair.slave.spawn_command(command).unwrap();
    drop(pair.slave);
    let mut written = Vec::new();
    // Reading ends in an error when the child has gone.
    _ = pair
        .master
        .try_clone_reader()
        .unwrap()
        .read_to_end(&mut written);
    assert!(!child.wait().unwrap().success());

    let mut terminal = vt100::Parser::new(40.try_into().unwrap(), 120.try_into().unwrap(), 0);
    terminal.process(&written);
    let screen = terminal.screen();
    assert!(String::from_utf8_lossy(&written).contains("\x1b[?1049h"));
    assert!(!screen.alternate_screen() && !screen.hide_cursor() && !screen.bracketed_paste());
    assert_eq!(screen.mouse_protocol_mode(), vt100::MouseProtocolMode::None);
    assert!(screen.contents().contains("the screen has a fault"));
    assert_eq!(pair.master.get_termios(), modes_before);
}
