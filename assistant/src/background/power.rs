//! Whether the computer runs on its battery.

#[cfg(target_os = "macos")]
pub(super) fn is_on_battery() -> bool {
    let report = std::process::Command::new("/usr/bin/pmset").args(["-g", "batt"]).output();
    report.is_ok_and(|report| String::from_utf8_lossy(&report.stdout).contains("'Battery Power'"))
}

#[cfg(not(target_os = "macos"))]
pub(super) fn is_on_battery() -> bool {
    is_discharging("/sys/class/power_supply".as_ref())
}

/// A wireless mouse has a battery too, whose scope is its device.
#[cfg(not(target_os = "macos"))]
fn is_discharging(supplies: &std::path::Path) -> bool {
    std::fs::read_dir(supplies).into_iter().flatten().flatten().any(|supply| {
        let is = |name, value| std::fs::read_to_string(supply.path().join(name)).is_ok_and(|text| text.trim() == value);
        is("type", "Battery") && is("status", "Discharging") && !is("scope", "Device")
    })
}

#[cfg(all(test, not(target_os = "macos")))]
mod tests {
    use super::*;

    #[test]
    fn only_the_computers_own_battery_counts() {
        let supplies = tempfile::tempdir().unwrap();
        let supply = |name: &str, status: &str, scope: &str| {
            let folder = supplies.path().join(name);
            std::fs::create_dir_all(&folder).unwrap();
            for (file, text) in [("type", "Battery"), ("status", status), ("scope", scope)] {
                std::fs::write(folder.join(file), format!("{text}\n")).unwrap();
            }
            is_discharging(supplies.path())
        };
        assert!(!supply("mouse", "Discharging", "Device"));
        assert!(!supply("BAT0", "Charging", "System"));
        assert!(supply("BAT0", "Discharging", "System"));
    }
}
