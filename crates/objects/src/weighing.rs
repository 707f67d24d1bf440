//! Masses that users have measured, given as `KG` for a whole object and as `PART=KG`.

/// Each `[PART=]VALUE` with the index of its part among `names`. Those for the whole object come first.
pub fn assignments<T>(
    names: &[&str],
    arguments: &[String],
    parse: fn(&str) -> Result<T, String>,
) -> Result<Vec<(Option<usize>, T)>, String> {
    let find = |name: &str| {
        let found = names.iter().position(|known| *known == name.trim());
        found.ok_or_else(|| format!("no part with a shape is called {name:?}: there are {}", names.join(", ")))
    };
    let mut all = Vec::new();
    for argument in arguments {
        let (part, value) = argument.rsplit_once('=').map_or((None, &**argument), |(part, value)| (Some(part), value));
        all.push((part.map(find).transpose()?, parse(value)?));
    }
    all.sort_by_key(|assignment| assignment.0);
    Ok(all)
}

/// The new mass of each part that the arguments bear on. What the whole weighs beyond the parts that were weighed is
/// shared among the others, as their `masses` are now.
pub fn weighed(names: &[&str], masses: &[f64], arguments: &[String]) -> Result<Vec<Option<f64>>, String> {
    let given = assignments(names, arguments, kilograms)?;
    let last_for = |part: Option<usize>| given.iter().rfind(|one| one.0 == part).map(|one| one.1);
    let own: Vec<_> = (0..masses.len()).map(|index| last_for(Some(index))).collect();
    let Some(whole) = last_for(None) else { return Ok(own) };
    let rest = whole - own.iter().flatten().sum::<f64>();
    let others: f64 = own.iter().zip(masses).filter(|(own, _)| own.is_none()).map(|(_, mass)| mass).sum();
    if rest <= 0.0 || others <= 0.0 {
        return Err(format!("the parts that were weighed leave nothing of the whole {whole} kg to share"));
    }
    Ok(own.iter().zip(masses).map(|(own, mass)| own.or(Some(mass * rest / others))).collect())
}

fn kilograms(text: &str) -> Result<f64, String> {
    let number = text.trim().parse().ok().filter(|number| (1e-6..=1e6).contains(number));
    number.ok_or_else(|| format!("{text:?} is not a mass in kilograms, from 0.000001 to 1000000"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_rest_of_the_whole_is_shared_as_the_masses_were() {
        let weigh = |arguments: &[&str]| {
            weighed(
                &["base", "lid", "tray"],
                &[3.0, 9.0, 1.0],
                &Vec::from_iter(arguments.iter().map(|one| one.to_string())),
            )
        };
        assert_eq!(weigh(&["lid=0.5"]).unwrap(), [None, Some(0.5), None]);
        assert_eq!(weigh(&["lid=0.5", "2.5"]).unwrap(), [Some(1.5), Some(0.5), Some(0.5)]);
        for (arguments, cause) in
            [(&["lid=3", "2"][..], "nothing"), (&["cap=1"], "base, lid, tray"), (&["80g"], "kilograms")]
        {
            assert!(weigh(arguments).unwrap_err().contains(cause));
        }
    }
}
