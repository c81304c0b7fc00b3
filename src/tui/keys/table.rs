//! The one key table. Dispatch, the footer, the help and the settings all read it.

use heck::ToSnakeCase;

/// Where a key applies.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    Decisions,
    Fields,
    Inputs,
    Rule,
    Samples,
    Arguments,
    Review,
    List,
    /// The list and the review, but not dialogs.
    Screens,
    Dialog,
    Everywhere,
}

impl Scope {
    /// Whether keys of `other` work while this scope has the focus.
    pub fn includes(self, other: Self) -> bool {
        match other {
            Self::Everywhere => true,
            Self::Screens => !matches!(self, Self::Dialog | Self::Everywhere),
            Self::Review => !matches!(
                self,
                Self::List | Self::Screens | Self::Dialog | Self::Everywhere
            ),
            _ => self == other,
        }
    }

    /// Whether there is a place where the keys of both work.
    pub fn overlaps(self, other: Self) -> bool {
        self.includes(other) || other.includes(self)
    }
}

pub struct KeyBinding {
    pub action: Action,
    pub scope: Scope,
    /// The default keys, separated by spaces.
    pub(super) keys: &'static str,
    /// For the footer.
    pub label: &'static str,
    pub help: &'static str,
}

macro_rules! table {
    ($($scope:ident { $($action:ident $keys:literal $label:literal $help:literal;)* })*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub enum Action { $($($action,)*)* }

        /// In the order of [`Action`].
        pub const TABLE: &[KeyBinding] = &[
            $($(KeyBinding { action: Action::$action, scope: Scope::$scope, keys: $keys, label: $label, help: $help },)*)*
        ];
    };
}

table! {
    Decisions {
        Confirm "y" "yes" "Say yes to this decision, and go to the next";
        Reject "n" "no" "Say no to this decision, and go to the next";
        Edit "e enter" "change" "Change this rule, format, output or setting";
        Swap "x" "swap" "Swap the outcomes of true and false";
        Unwrap "w" "unwrap" "Return an object's fields in place of the object";
        RenameOutput "r" "rename" "Keep the field under another name";
        ComputeOutput "f" "filter" "Filter, count or sort this output, or change it with jq";
        ParseText "p" "parse" "Read data out of the text: pick a format, or teach one by example";
        RuleUp "K" "move up" "Run this rule earlier";
        RuleDown "J" "move down" "Run this rule later";
        Reopen "d delete" "reopen" "Take the decision back, or reset the setting";
    }
    Fields {
        Keep "y space" "keep" "Keep the field; in a list, keep only the fields that are ticked";
        Drop "n" "drop" "Drop the field";
        Rename "e" "rename" "Keep the field under another name";
        UnwrapField "w" "unwrap" "Keep an object's fields in place of the object";
        Limit "#" "limit" "Keep only the first items of a list, or the start of a text";
        Compute "f" "filter" "Filter, count or sort a list, set a type, or type jq";
        ParseField "p" "parse" "Read data out of the text or the string";
        ToggleOptional "~" "optional" "Choose whether a good result may lack the field";
        AddRule "r" "rule" "Choose the outcome by this field";
        Extract "x" "text" "Switch between content blocks and their text";
        FailWith "m" "message" "On error, fail the run with this field as the message";
        Expand "l right enter" "open" "Show the fields of an object, or of a list's items";
        Collapse "h left" "close" "Hide them, or go to the parent";
        FindField "/" "search" "Search all fields";
    }
    Inputs {
        Pin "p" "pin" "Pin the input to a value that callers cannot change";
        Build "b" "build" "Build the input from new inputs of your own, by marking what varies in a sample";
        Hide "n" "hide" "Hide an optional input";
        RenameInput "e enter" "rename" "Give the input another name, or edit a new input's schema";
        SetDefault "=" "default" "Give the input a value for when callers leave it out";
        DescribeInput "m" "describe" "Change what callers are told of the input";
        GiveToAll "*" "all tools" "Give this pin or default to every tool that has the input";
        PassOn "y d" "pass on" "Pass it on as given";
    }
    Rule {
        NameOutcome "e enter" "outcome" "Name the outcome; with no name, the next rule runs";
        AddValue "+" "add test" "Add a value or a test to route on; Tab there picks the kind";
        ChangeTest "m" "change test" "Change the value or the test of this row";
        TestExpression "f" "jq" "Test what a jq expression gives, in place of the value itself";
        RemoveValue "n d" "remove" "Remove the value, or its outcome";
        Group "=" "as above" "Give it the outcome of the row above";
        GroupAll "*" "all" "Give every value the outcome of this row";
        SwapValues "x" "swap" "Swap the outcomes of true and false";
        CaseUp "K" "move up" "Try this test earlier";
        CaseDown "J" "move down" "Try this test later";
        FinishRule "y" "done" "Take the rule as shown";
    }
    Samples {
        NameSample "n" "name its outcome" "Name the sample's outcome, and keep it as a test";
        ToggleFailure "f" "failure" "Choose whether the sample's outcome is an error to a caller";
        LoadSample "l" "load" "Load a result, or recorded calls, from a file";
        PasteSample "v" "paste" "Paste a result";
        EditSample "e" "edit" "Edit a copy of the sample in $EDITOR";
        PinSample "p" "keep" "Keep the sample as a test with the outcome that it has, or stop";
        RemoveSample "d" "remove" "Remove the sample";
        Arguments "r" "arguments" "Fill in arguments, to try or to call the tool with";
    }
    Arguments {
        SetArgument "e enter" "set" "Set the argument";
        ClearArgument "n d" "clear" "Leave it out";
        RawArguments "v" "JSON" "Write all arguments as JSON";
        Call "r" "call" "Call the tool, after asking, and use the result as a sample";
    }
    Review {
        Save "s" "save" "Save the wrapper, or show what is still open";
        OnlyFailures "F" "only failures" "Keep the tool's text as it is, and only make its failures errors";
        HandOver "H" "ask your agent" "Have your coding agent draft the wrapper from the samples";
        Share "a" "share" "Make the same decisions for tools with the same fields";
        OpenOutputs "o" "fields" "Pick the fields to return, or add a rule on any field";
        OpenInputs "i" "inputs" "Pin, hide, rename or build inputs";
        OpenSamples "t" "samples" "Go to the samples";
        OpenSettings "," "settings" "Change a setting: name, description, errors, retries and more";
        QuickCall "C" "call the tool" "Call the tool, after asking, to get a real sample";
        NextView "tab" "view" "Next view: Text, Answer, Flow, Patch, Hints, Tool";
        PreviousView "backtab" "view" "Previous view";
        ViewDown "] ctrl-d" "scroll" "Scroll the view down";
        ViewUp "[ ctrl-u" "scroll" "Scroll the view up";
        Zoom "z" "zoom" "Give the view the whole screen, or take it back";
        ResultDown "}" "scroll" "Scroll the tool's result down";
        ResultUp "{" "scroll" "Scroll the tool's result up";
        ZoomResult "Z" "zoom" "Give the tool's result the whole screen, or take it back";
        ChangeLine "V" "change line" "Pick a line of the tool's text, and make it data, a note or skipped";
        Copy "c" "copy" "Copy the patch to the clipboard";
        Apply "A" "apply" "Apply it to a wf server";
        Publish "P" "publish" "Apply it and save the wrapper at the next free version";
        RunOnWf "X" "run" "Run the published wrapper on wf, after asking";
        SwitchRunsOn "W" "wf/serve" "Switch between running on wf and on serve";
        TakeOver "T" "take over" "Take a review that was saved for this tool elsewhere, or under its old name";
        Afresh "R" "afresh" "Start this review afresh";
    }
    List {
        Open "enter l right" "open" "Review the tool, or start the server";
        MarkToWrap "space" "wrap" "Mark the tool to wrap it; tools without a mark are then hidden";
        MarkToPassOn "p" "pass on" "Mark the tool to pass it on as it is";
        MarkToHide "h" "hide" "Hide the tool from clients";
        MarkAll "*" "mark all" "Mark all the tools that the list shows";
        Search "/" "search" "Search by name";
        Filter "f" "filter" "Show only one state or confidence";
        Fetch "r" "fetch" "Fetch every schema from wf, or try a server again";
        OpenWorkspace "w" "workspace" "Open a draft workspace on wf";
    }
    Screens {
        Next "N" "next" "Go to the next tool that has open decisions";
        AnotherWrapper "O" "another" "Start another wrapper for this tool";
        SaveAll "S" "save all" "Save every wrapper that is ready";
        ClientEntry "M" "use in a client" "Show the entry that puts the saved wrappers into an MCP client";
        Undo "u" "undo" "Undo";
        Redo "U ctrl-r" "redo" "Redo";
        Log "L" "log" "Show the server's log and what could not be loaded";
        Help "?" "all actions" "List what can be done here, to search and to run";
        Quit "q" "quit" "Quit; unfinished work is kept";
    }
    Dialog {
        Yes "y" "yes" "Say yes to a question";
        No "n q" "no" "Say no to a question";
        Choose "enter" "choose" "Take the marked entry";
        Toggle "space" "tick" "Tick or untick an entry";
    }
    Everywhere {
        Down "j down" "down" "Move down";
        Up "k up" "up" "Move up";
        PageDown "pagedown" "page" "Move down a page";
        PageUp "pageup" "page" "Move up a page";
        First "g home" "first" "Go to the top";
        Last "G end" "last" "Go to the bottom";
        Back "esc" "back" "Go back, or cancel a call";
        Interrupt "ctrl-c" "quit" "Quit, even from a prompt";
    }
}

impl Action {
    pub fn binding(self) -> &'static KeyBinding {
        &TABLE[self as usize]
    }

    /// Whether it needs a wrapper, which a tool that is passed on does not have.
    pub fn is_about_results(self) -> bool {
        use Action::*;
        matches!(
            self,
            OpenOutputs
                | OnlyFailures
                | HandOver
                | ParseText
                | ChangeLine
                | NameSample
                | PinSample
                | ToggleFailure
                | SwitchRunsOn
                | Copy
                | Apply
                | Publish
                | RunOnWf
        )
    }

    /// As the settings file names it.
    pub fn name(self) -> String {
        format!("{self:?}").to_snake_case()
    }
}
