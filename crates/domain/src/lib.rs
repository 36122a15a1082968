//! The nouns, the rules, the market calendar and the traits that get swapped.
