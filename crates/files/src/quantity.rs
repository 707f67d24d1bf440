//! An angle or a length, as people type it.

use std::str::FromStr;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Quantity {
    Radians(f64),
    Meters(f64),
}

impl Quantity {
    /// With the symbol of its unit.
    pub fn parts(self) -> (f64, &'static str) {
        match self {
            Self::Radians(number) => (number, "rad"),
            Self::Meters(number) => (number, "m"),
        }
    }
}

impl FromStr for Quantity {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim().to_lowercase();
        let (number, unit) =
            text.split_at(text.find(|letter: char| letter.is_alphabetic() || letter == '°').unwrap_or(text.len()));
        let number = number.trim().parse::<f64>().ok().filter(|number| number.is_finite());
        match (number, unit) {
            (Some(number), "deg" | "degrees" | "°") => Ok(Self::Radians(number.to_radians())),
            (Some(number @ 0.0), "") | (Some(number), "rad") => Ok(Self::Radians(number)),
            (Some(number), "mm") => Ok(Self::Meters(number / 1e3)),
            (Some(number), "cm") => Ok(Self::Meters(number / 1e2)),
            (Some(number), "m") => Ok(Self::Meters(number)),
            _ => {
                Err("write a number with a decimal point and one of deg, rad, mm, cm or m, such as 80deg or 12.5cm"
                    .into())
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_needs_its_unit_in_any_case_and_spacing() {
        for (text, wanted) in
            [("90°", 90_f64.to_radians()), (" 90 DEG", 90_f64.to_radians()), ("1.5rad", 1.5), ("0", 0.0)]
        {
            assert_eq!(text.parse(), Ok(Quantity::Radians(wanted)));
        }
        assert!(["125mm", "12.5 cm", ".125M"].iter().all(|text| text.parse() == Ok(Quantity::Meters(0.125))));
        assert!(["90", "12,5cm", "cm", "nanm", "5in", ""].iter().all(|text| text.parse::<Quantity>().is_err()));
    }
}
