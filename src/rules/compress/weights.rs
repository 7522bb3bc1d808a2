//! Every weight that decides which text is cut first.
//!
//! The cost of a cut is the size of its words, times the weight of their role, times the factor of
//! its kind.

/// Declares an enum, and a method that gives the value beside each variant.
macro_rules! table {
    ($name:ident::$method:ident -> $value:ty { $($variant:ident => $entry:expr,)* }) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub enum $name { $($variant,)* }

        impl $name {
            pub fn $method(self) -> $value {
                match self { $(Self::$variant => $entry,)* }
            }
        }
    };
}

// What a part of a description is for.
table!(Role::weight -> f64 {
    Needless => 0.02, // Repeats, file names and praise
    Pitch => 0.2,     // Advertising, such as "Ideal for beginners."
    Detail => 0.6,
    Keywords => 0.7,
    Phrases => 1.6,   // Quoted phrases that a user might say
    Caveat => 1.8,    // A detail with a negation, such as "It never deletes files."
    Pointer => 2.0,   // Which other skill to use
    When => 2.2,      // When to use the skill
    Purpose => 3.0,   // What the skill does
    Topics => 8.0,    // A list of topics with their blurbs
    Limit => 60.0,    // When not to use the skill
});

// What shape of text a cut removes, with the strategy that reports show for it.
table!(Kind::strategy_and_factor -> (&'static str, f64) {
    ExampleBlock => ("example-block", 1.0),
    FileReference => ("file-reference", 1.0),
    PastedField => ("pasted-field", 1.0),
    FinalBlank => ("final-blank", 1.0),
    RepeatedPhrase => ("repeated-phrase", 1.0),
    PhraseVariant => ("phrase-variant", 1.0),
    Boast => ("boast", 1.0),
    Filler => ("filler", 1.0),
    LongBlurb => ("long-blurb", 2.0),
    Parenthesis => ("parenthesis", 0.6),
    Sentence => ("sentence", 0.7),
    Clause => ("clause", 0.7),      // The end of a sentence, from a clause on
    Examples => ("clause", 1.2),    // The same, from its examples or its aim on
    RestOfList => ("clause", 4.0),  // The same, from an item of its list on
    Means => ("clause", 5.0),       // The same, from a word such as `using` on
    Complement => ("clause", 12.0), // The same, from a word such as `for` or `that` on
    ListItem => ("list-item", 1.0),
    TriggerPhrase => ("trigger-phrase", 1.0),
    SecondLanguage => ("second-language", 30.0), // They may not be translations
});

/// The size of a word, of a name such as `GitHub`, and of a Chinese, Japanese or Korean character.
pub const WORD: f64 = 9.0;
pub const NAME: f64 = 15.0;
pub const WIDE_CHARACTER: f64 = 2.0;
/// The share of its size that a word costs while it also stands somewhere else.
pub const REPEATED_WORD: f64 = 0.3;
/// How much more the start of a description costs than its end. Authors put what matters first.
pub const START: f64 = 0.5;
/// How many characters a result may leave unused, and the cost of each further one.
pub const SLACK: usize = 40;
pub const UNUSED_CHARACTER: f64 = 3.0;
