//! Tours, and the kiosk's loop through them.

use std::time::Duration;

use octant_archive::{Archive, KioskView, View};
use octant_player::survey::Survey;
use octant_player::{KioskLoop, KioskStep, TourStep, Towards, kiosk_neighbour, visitor_views};

use crate::support::*;

fn exhibit() -> Archive {
    let step = r#"(title: "", text: "", view: "a.lst", seconds: 5)"#;
    let manifest = format!(
        r#"(format: 1, entries: [(file: "a.lst")], tours: [(id: "one", title: "", steps: [{step}, {step}]),
            (id: "empty", title: "", steps: []), (id: "two", title: "", steps: [{step}])])"#
    );
    archive(&[("archive.ron", &manifest), ("a.lst", "10 REM\n")])
}

#[test]
fn steps_lead_through_every_tour_and_round_again() {
    let archive = exhibit();
    let steps = std::iter::successors(TourStep::first(&archive), |step| step.next(&archive));
    let names: Vec<String> = steps.take(4).map(|step| step.view().to_string()).collect();
    assert_eq!(names, ["tour:one,1", "tour:one,2", "tour:two,1", "tour:one,1"]);

    let last = TourStep::find(&archive, "one", 9).unwrap();
    assert!(last.is_last() && last.previous().unwrap().previous().is_none());
    assert!(TourStep::find(&archive, "empty", 1).is_err());
}

#[test]
fn a_kiosk_moves_on_by_itself_and_waits_for_a_visitor() {
    let (archive, mut kiosk) = (exhibit(), KioskLoop::new(Duration::from_secs(90), clock));
    let first = TourStep::first(&archive);
    let step = |number, follows_visit| {
        Some(KioskStep { view: View::Tour("one".into(), number), follows_visit })
    };
    let after = |kiosk: &mut KioskLoop, seconds| {
        wait(Duration::from_secs(seconds));
        kiosk.poll(&archive, &Survey::default(), first.as_ref(), None)
    };
    assert_eq!(kiosk.poll(&archive, &Survey::default(), None, None), step(1, false));
    assert_eq!([4, 1].map(|seconds| after(&mut kiosk, seconds)), [None, step(2, false)]);
    kiosk.touch();
    assert_eq!([89, 1].map(|seconds| after(&mut kiosk, seconds)), [None, step(2, true)]);
}

#[test]
fn a_kiosk_without_tours_goes_round_the_entries() {
    let archive = archive(&[("a.lst", "10 REM\n"), ("b.lst", "10 END\n")]);
    let next = |last| {
        KioskLoop::new(Duration::ZERO, clock)
            .poll(&archive, &Survey::default(), None, last)
            .unwrap()
            .view
    };
    let views = [None, Some("a.lst"), Some("b.lst")].map(|last| next(last).to_string());
    assert_eq!(views, ["a.lst", "b.lst", "a.lst"]);
}

#[test]
fn a_kiosk_passes_over_entries_that_do_not_run() {
    let archive = archive(&[
        ("a.pas", "uses Lost; begin end."),
        ("b.lst", "10 PRINT 1\n"),
        ("c.lst", "10 GOTO 5\n"),
        ("d.pas", "unit D; interface implementation end."),
        ("e.pas", "begin Write(1) end."),
    ]);
    let tried = survey(&archive);
    let beside =
        |last, towards| kiosk_neighbour(&archive, &tried, Some(last), towards).unwrap().to_string();
    for towards in [Towards::Next, Towards::Previous] {
        assert_eq!(
            ["b.lst", "e.pas@original"].map(|last| beside(last, towards)),
            ["e.pas", "b.lst"]
        );
    }

    let mut kiosk = KioskLoop::new(Duration::ZERO, clock);
    let mut poll =
        |survey, last| kiosk.poll(&archive, survey, None, last).map(|s| s.view.to_string());
    let untried = Survey::default();
    assert_eq!(poll(&untried, None).unwrap(), "a.pas");
    assert_eq!(poll(&untried, Some("a.pas")), None);
    assert_eq!(poll(&tried, Some("a.pas")).unwrap(), "b.lst");
    assert_eq!(poll(&tried, Some("b.lst")), None);
}

#[test]
fn steps_that_show_a_hidden_entry_are_passed_over() {
    let steps = |views: &[&str]| -> String {
        views.iter().map(|view| format!(r#"(title: "", text: "", view: "{view}"),"#)).collect()
    };
    let manifest = format!(
        r#"(format: 1, entries: [(file: "a.lst"), (id: "b", file: "a.lst", hidden: true)], tours: [
            (id: "gone", title: "", steps: [{}]), (id: "t", title: "", steps: [{}])])"#,
        steps(&["b@original"]),
        steps(&["b", "a.lst", "diff:a.lst,b", "gallery", "b"]),
    );
    let archive = archive(&[("archive.ron", &manifest), ("a.lst", "10 REM\n")]);
    let steps = std::iter::successors(TourStep::first(&archive), |step| step.next(&archive));
    let seen: Vec<_> = steps.take(3).map(|step| (step.number(), step.place())).collect();
    assert_eq!(seen, [(2, (1, 2)), (4, (2, 2)), (2, (1, 2))]);
    let numbers = [1, 3, 5].map(|number| TourStep::find(&archive, "t", number).unwrap().number());
    assert_eq!(numbers, [2, 4, 4]);
    assert!(TourStep::find(&archive, "gone", 1).is_err());
}

#[test]
fn visitors_get_no_view_that_would_be_empty() {
    let views = |archive: &Archive| visitor_views(archive, &HOST.worker());
    assert_eq!(views(&built_in()), KioskView::ALL);
    assert_eq!(views(&exhibit()), [KioskView::Gallery, KioskView::Instruments]);
}
