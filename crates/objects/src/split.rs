use serde::{Deserialize, Serialize};

/// Four objects in five are for training. An object's name alone decides, so none changes sides when others are added.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Split {
    Train,
    Test,
}

impl Split {
    /// A name that ends in 4 or 9 is for testing. One that ends in no digit goes by its hash.
    pub fn of(name: &str) -> Self {
        let hash = || u32::from_str_radix(&akb_files::digest(name)[..8], 16).unwrap_or_default();
        let number = name.chars().last().and_then(|last| last.to_digit(10)).unwrap_or_else(hash);
        if number % 5 == 4 { Self::Test } else { Self::Train }
    }

    /// The number of this split's `index`th object.
    pub fn number(self, index: u64) -> u64 {
        let index = index % (u64::MAX / 5);
        match self {
            Self::Train => index / 4 * 5 + index % 4,
            Self::Test => index * 5 + 4,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fifth_is_for_testing_and_numbers_stay_on_their_side() {
        for split in [Split::Train, Split::Test] {
            assert!((0..40).chain([u64::MAX]).all(|index| Split::of(&format!("box_{}", split.number(index))) == split));
        }
        let tested = (0..1000).filter(|number| Split::of(&format!("{number}th")) == Split::Test).count();
        assert!((170..230).contains(&tested), "{tested}");
    }
}
