//! Naming the outcome that a sample should have, and taking a rule that gives it that.

use super::list::{SampleDoubt, TriedSample};
use crate::review::FAILURE;
use crate::samples::Sample;
use crate::teach::RuleOffer;
use crate::text::{clip, count, some_of};
use crate::tui::dialogs::{MenuItem, Prompt, typed};
use crate::tui::keys::Action;
use crate::tui::open_review::OpenReview;
use crate::tui::panes::settings::runs_on::say_switched;
use crate::tui::state::{CatalogEntry, Tone};

const SAMPLES_NAMED: usize = 2;
const LONGEST_SAMPLE_NAME: usize = 40;

pub fn ask_for_sample_outcome(open: &mut OpenReview) {
    let Some(tried) = open.work().samples.selected() else {
        return;
    };
    if !tried.is_real() {
        return open.say(
            Tone::Plain,
            "This sample is made up. Call the tool or load a result to get a real one.",
        );
    }
    let suggestion = match tried.doubt {
        Some(SampleDoubt::MissedFailure) => Some(FAILURE),
        _ => tried.named.as_deref().or(tried.outcome()),
    };
    let sample = tried.sample.clone();
    let title = format!("Outcome for {}", sample.name);
    // An empty name takes the sample's name back, and leaves the rules as they are.
    let name_it = move |open: &mut OpenReview, outcome: Option<String>| match outcome {
        Some(outcome) => offer_rules(open, &sample, &outcome),
        None => open.change(naming_label(&sample), |entry| {
            entry.name_outcome(&sample, None)
        }),
    };
    let prompt = Prompt::new(title, |_, text| typed::optional(text, typed::name), name_it)
        .with_hint("A name such as found, none or failure. You then pick the rule that gives it.")
        .suggesting(suggestion.unwrap_or_default());
    open.prompt(prompt);
}

fn offer_rules(open: &mut OpenReview, sample: &Sample, outcome: &str) {
    let (work, entry) = open.parts();
    if entry.ends_in_once_named(sample, outcome) {
        let is_so =
            |tried: &TriedSample| tried.sample == *sample && tried.outcome() == Some(outcome);
        let when = if work.samples.real().any(is_so) {
            "already"
        } else {
            "from now on"
        };
        open.change(naming_label(sample), |entry| {
            entry.name_outcome(sample, Some(outcome))
        });
        open.say(
            Tone::Good,
            format_args!("It ends in {outcome} {when}, and is now kept as a test."),
        );
        return go_to_next_unnamed(open);
    }
    let item = |offer: RuleOffer| {
        let (label, note, sample) = (offer.summary(), consequences(&offer, entry), sample.clone());
        MenuItem::new(label, move |open| take_offer(open, &sample, &offer)).with_note(note)
    };
    let offers = entry.rule_offers(sample, outcome);
    let items: Vec<MenuItem> = offers.into_iter().map(item).collect();
    if items.is_empty() {
        let name = open.key(Action::NameSample);
        return open.say(
            Tone::Warning,
            format_args!(
                "No simple rule gives it {outcome} and keeps the other named samples. \
                 Edit a rule, or take another's name back: {name} and an empty name."
            ),
        );
    }
    open.menu("Which rule should give it that?", items);
}

/// An offer is about this tool's own answers, so it is not among the decisions to share.
fn take_offer(open: &mut OpenReview, sample: &Sample, offer: &RuleOffer) {
    // Callers have got an error for this result so far, and a new name for it must not end that unasked.
    let entry = open.entry();
    let is_new = !entry
        .review
        .named_outcomes(&entry.analysis)
        .contains(&*offer.outcome);
    let stays_an_error = is_new
        && entry
            .surprises
            .iter()
            .any(|found| found.sample.is_same_call(sample));
    open.change(naming_label(sample), |entry| {
        entry.review = offer.review.clone();
        if stays_an_error {
            entry.editor().set_failure(&offer.outcome, true);
        }

        entry.name_outcome(sample, Some(&offer.outcome));
    });
    if let Some(reason) = &offer.moves_to_serve {
        say_switched(open.app, reason);
    }
    if stays_an_error {
        let [samples, toggle] =
            [Action::OpenSamples, Action::ToggleFailure].map(|action| open.key(action));
        open.say(Tone::Warning, format_args!("To a caller, {} is an error. If it is none, press {toggle} on its sample ({samples}).", offer.outcome));
    }
    // A switch to serve has been said already, and matters more.
    if open.app.message.is_none() {
        open.say(Tone::Good, format_args!("Taken: {}.", offer.summary()));
    }
    go_to_next_unnamed(open);
    open.advance();
}

fn go_to_next_unnamed(open: &mut OpenReview) {
    open.work_mut().samples.go_to_next_unnamed();
}

fn naming_label(sample: &Sample) -> String {
    format!("name the outcome of {}", sample.name)
}

/// What else an offer does, beside giving the sample its outcome.
fn consequences(offer: &RuleOffer, entry: &CatalogEntry) -> String {
    let names = offer
        .moved
        .iter()
        .map(|name| clip(name, LONGEST_SAMPLE_NAME));
    let mut sentences = vec![match offer.moved.len() {
        0 => "No other sample changes.".to_owned(),
        moved => format!(
            "It also changes {}: {}.",
            count(moved, "other sample"),
            some_of(names, SAMPLES_NAMED)
        ),
    }];
    if offer.review.is_failure(&offer.outcome) {
        sentences.push(format!("To a caller, {} is an error.", offer.outcome));
    }
    if entry.parse_in_view().is_some()
        && entry.review.parse.is_none()
        && !entry.review.declines_parse()
    {
        sentences.push("Decide on parsing first to get rules on the parsed data.".to_owned());
    }
    sentences.join(" ")
}
