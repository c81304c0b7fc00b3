//! What holds for any keys at any size.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use wrapwright::Headless;

use crate::support::*;

const EXAMPLES: [&str; 6] = [
    "archive_message",
    "search_tickets",
    "deploy_status",
    "geocode",
    "read_page",
    "approve_expense",
];

/// More presses than there are tabs to go through, or changes to undo.
const MOST_PRESSES: usize = 100;

/// Presses a key until the screen shows the text, and gives how often that was.
#[track_caller]
fn press_until(screen: &mut Headless, key: &str, text: &str) -> usize {
    for presses in 1..=MOST_PRESSES {
        if screen.press(key).screen().contains(text) {
            return presses;
        }
    }
    panic!("{key} never led to {text:?}:\n{}", screen.screen());
}

fn config(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

/// Every key but those that quit or go to a server.
fn any_keys(most: usize) -> impl Strategy<Value = Vec<&'static str>> {
    let keys = "y y n e enter enter esc esc x w K J d r m l h / p + = * v s s S a o i t tab ] z R N u U L ? j j k G g space 1 f c C";
    prop::collection::vec(
        prop::sample::select(keys.split(' ').collect::<Vec<_>>()),
        0..most,
    )
}

proptest! {
    #![proptest_config(config(40))]

    #[test]
    fn no_keys_save_with_a_decision_open(name in prop::sample::select(&EXAMPLES[..]), keys in any_keys(50)) {
        let home = Home::new();
        let mut screen = home.open(&[&home.put("source.json", &example(name))]);
        let saved = || home.files("out").iter().map(|file| home.text(&format!("out/{file}"))).collect::<Vec<_>>();
        for key in keys {
            let (before, was_locked) = (saved(), screen.screen().contains("save locked"));
            screen.press(key);
            prop_assert!(!was_locked || saved() == before);
        }
        if let [patch, review] = &home.files("out")[..] {
            prop_assert_eq!(home.run(&["export", "source.json", "--review", &format!("out/{review}")]).out, home.text(&format!("out/{patch}")));
        }
    }

    #[test]
    fn undo_restores_the_patch_exactly_and_redo_the_change(name in prop::sample::select(&EXAMPLES[..]), keys in any_keys(25)) {
        let home = Home::new();
        let mut screen = home.open(&[&home.put("source.json", &example(name))]);
        let patch = |screen: &mut Headless| {
            screen.press("esc esc esc esc z");
            if !screen.screen().contains("[Patch]") {
                press_until(screen, "tab", "[Patch]");
            }
            let shown = screen.press("g").resize(104, 300).screen();
            screen.resize(80, 24).press("z");
            shown.lines().filter(|line| line.starts_with('┃')).collect::<String>()
        };
        let first = patch(&mut screen);
        let last = patch(screen.press(&keys.join(" ")));
        let steps = press_until(&mut screen, "u", "Nothing to undo") - 1;
        prop_assert_eq!(patch(&mut screen), first);
        prop_assert_eq!(patch(screen.press(&"U ".repeat(steps))), last);
    }

    #[test]
    fn no_terminal_size_panics(keys in any_keys(30), sizes in prop::collection::vec((0..90u16, 0..30u16), 30)) {
        let home = Home::new();
        let mut screen = home.open(&[ASSETS]);
        screen.press("G k enter");
        for (key, (width, height)) in keys.into_iter().zip(sizes) {
            let shown = screen.resize(width, height).press(key).screen();
            prop_assert_eq!(shown.lines().count(), if width == 0 { 0 } else { usize::from(height) });
        }
    }
}
