//! Choosing a model.

use octant_machine::Setup;
use octant_pc::Pc;

#[test]
fn an_unknown_model_is_refused_with_the_choices() {
    let error =
        Pc::new(&Setup { model: Some("pentium".into()), ..Setup::default() }).err().unwrap();
    assert!(error.to_string().contains("386sx, 8088, 286, 386dx, 486sx, 486dx2"), "{error}");
}
