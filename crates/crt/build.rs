//! Translates the shader's passes into WebGL's language.

fn main() {
    println!("cargo::rerun-if-changed=../../assets/crt.wgsl");
    #[cfg(feature = "webgl")]
    translate().expect("the shader can be translated");
}

#[cfg(feature = "webgl")]
fn translate() -> Result<(), Box<dyn std::error::Error>> {
    use naga::back::glsl::{Options, PipelineOptions, Version, Writer};
    use naga::valid::{Capabilities, ValidationFlags, Validator};

    let module = naga::front::wgsl::parse_str(&std::fs::read_to_string("../../assets/crt.wgsl")?)?;
    let info = Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&module)?;
    let version = Version::Embedded { version: 300, is_webgl: true };
    let options = Options { version, ..Options::default() };
    let folder = std::path::PathBuf::from(std::env::var("OUT_DIR")?);
    for entry in &module.entry_points {
        let (shader_stage, entry_point) = (entry.stage, entry.name.clone());
        let pipeline = PipelineOptions { shader_stage, entry_point, multiview: None };
        let mut glsl = String::new();
        Writer::new(&mut glsl, &module, &info, &options, &pipeline, Default::default())?.write()?;
        std::fs::write(folder.join(format!("{}.glsl", entry.name)), glsl)?;
    }
    Ok(())
}
