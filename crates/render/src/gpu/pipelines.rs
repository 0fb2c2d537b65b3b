//! The pipelines, each built when it is first needed. Only the cut-outs' have `discard`, which
//! defeats a phone's hidden-surface removal.

use std::collections::HashMap;

use wgpu::{
    BlendState, CompareFunction, Device, PipelineLayout, RenderPipeline, ShaderModule,
    TextureFormat, VertexBufferLayout, VertexStepMode, vertex_attr_array,
};

use super::batches::Instance;
use super::bindings::Bindings;
use super::flats::Layer;
use crate::Vertex2d;
use crate::figure::Quad;
use crate::mesh::{Finish, Vertex};

pub(super) const COLOR_FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;
pub(super) const DEPTH_FORMAT: TextureFormat = TextureFormat::Depth24Plus;
pub(super) const SHADOW_FORMAT: TextureFormat = TextureFormat::Depth16Unorm;
pub(super) const MASK_FORMAT: TextureFormat = TextureFormat::R8Unorm;

const GLOBALS: &str = include_str!("globals.wgsl");
const MESHES: &str = include_str!("meshes.wgsl");
const CUT_OUTS: &str = include_str!("cut_outs.wgsl");
const SPRITES: &str = include_str!("sprites.wgsl");

type Buffers = &'static [Option<VertexBufferLayout<'static>>];

const MESH_BUFFERS: Buffers = &[
    Some(VertexBufferLayout {
        array_stride: size_of::<Vertex>() as u64,
        step_mode: VertexStepMode::Vertex,
        attributes: &vertex_attr_array![
            0 => Float32x3, 1 => Snorm8x4, 2 => Unorm8x4, 3 => Float32x2, 4 => Uint8x4, 5 => Unorm8x4
        ],
    }),
    Some(VertexBufferLayout {
        array_stride: size_of::<Instance>() as u64,
        step_mode: VertexStepMode::Instance,
        attributes: &vertex_attr_array![
            6 => Float32x4, 7 => Float32x4, 8 => Float32x4, 9 => Unorm8x4, 10 => Unorm8x4, 11 => Uint32
        ],
    }),
];

const QUAD_BUFFERS: Buffers = &[Some(VertexBufferLayout {
    array_stride: size_of::<Quad>() as u64,
    step_mode: VertexStepMode::Vertex,
    attributes: &vertex_attr_array![
        0 => Float32x4, 1 => Float32x4, 2 => Float32x4, 3 => Float32x4, 4 => Float32x4,
        5 => Unorm8x4, 6 => Unorm8x4
    ],
})];

const TRIANGLE_BUFFERS: Buffers = &[Some(VertexBufferLayout {
    array_stride: size_of::<Vertex2d>() as u64,
    step_mode: VertexStepMode::Vertex,
    attributes: &vertex_attr_array![0 => Float32x2, 1 => Float32x2, 2 => Unorm8x4],
})];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Purpose {
    Mesh { for_sun: bool, posed: bool, finish: Finish, two_sided: bool },
    Flat(Layer),
}

pub(super) struct Pipelines {
    built: HashMap<Purpose, RenderPipeline>,
    kitchen: Kitchen,
}

/// What every pipeline is made from.
struct Kitchen {
    device: Device,
    unlit: PipelineLayout,
    lit: PipelineLayout,
    meshes: ShaderModule,
    sprites: ShaderModule,
    format: TextureFormat,
    fine: bool,
}

/// What differs between pipelines.
#[derive(Clone, Copy)]
struct Recipe<'a> {
    module: &'a ShaderModule,
    layout: &'a PipelineLayout,
    buffers: Buffers,
    cull_mode: Option<wgpu::Face>,
    vertex: &'a str,
    fragment: Option<&'a str>,
    color: Option<(TextureFormat, Option<BlendState>)>,
    depth: Option<(TextureFormat, CompareFunction)>,
    opaque: bool,
    samples: u32,
}

impl Pipelines {
    /// Builds what nearly every game uses, so that no match stalls for a shader.
    pub(super) fn new(
        device: &Device,
        bindings: &Bindings,
        format: TextureFormat,
        fine: bool,
    ) -> Self {
        let groups = bindings.layouts.each_ref().map(Some);
        let [unlit, lit] = [&groups[..2], &groups].map(|bind_group_layouts| {
            let layout =
                wgpu::PipelineLayoutDescriptor { bind_group_layouts, ..Default::default() };
            device.create_pipeline_layout(&layout)
        });
        let [meshes, sprites] = [MESHES, SPRITES].map(|source| shader(device, fine, &[source]));
        let kitchen = Kitchen { device: device.clone(), unlit, lit, meshes, sprites, format, fine };
        let mut pipelines = Self { built: HashMap::new(), kitchen };
        for (for_sun, posed) in [(false, false), (false, true), (true, false), (true, true)] {
            pipelines.get(Purpose::Mesh {
                for_sun,
                posed,
                finish: Finish::Plain,
                two_sided: false,
            });
        }
        for layer in [Layer::Sight, Layer::InWorld, Layer::OnScreen] {
            pipelines.get(Purpose::Flat(layer));
        }
        pipelines
    }

    pub(super) fn samples(&self) -> u32 {
        self.kitchen.samples()
    }

    pub(super) fn get(&mut self, purpose: Purpose) -> &RenderPipeline {
        self.built.entry(purpose).or_insert_with(|| match purpose {
            Purpose::Mesh { for_sun, posed, finish, two_sided } => {
                self.kitchen.mesh(for_sun, posed, finish, two_sided)
            }
            Purpose::Flat(layer) => self.kitchen.flat(layer),
        })
    }
}

fn shader(device: &Device, fine: bool, sources: &[&str]) -> ShaderModule {
    let source = format!("const SOFT_SHADOWS = {fine};\n{GLOBALS}{}", sources.concat());
    let source = wgpu::ShaderSource::Wgsl(source.into());
    device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source })
}

impl Kitchen {
    fn samples(&self) -> u32 {
        if self.fine { 4 } else { 1 }
    }

    fn mesh(&self, for_sun: bool, posed: bool, finish: Finish, two_sided: bool) -> RenderPipeline {
        let cut_outs = finish == Finish::CutOut;
        let cut_outs = cut_outs.then(|| shader(&self.device, self.fine, &[MESHES, CUT_OUTS]));
        let lit = Recipe {
            module: cut_outs.as_ref().unwrap_or(&self.meshes),
            layout: &self.lit,
            buffers: MESH_BUFFERS,
            cull_mode: (!two_sided).then_some(wgpu::Face::Back),
            vertex: if posed { "place_posed" } else { "place" },
            fragment: Some(match finish {
                Finish::Plain => "shade_plain",
                Finish::Textured => "shade_textured",
                Finish::CutOut => "shade_cut_out",
            }),
            color: Some((self.format, None)),
            depth: Some((DEPTH_FORMAT, CompareFunction::Less)),
            opaque: true,
            samples: self.samples(),
        };
        let shadow = Recipe {
            layout: &self.unlit,
            vertex: if posed { "place_posed_for_sun" } else { "place_for_sun" },
            fragment: cut_outs.is_some().then_some("cut_out_for_sun"),
            color: None,
            depth: Some((SHADOW_FORMAT, CompareFunction::Less)),
            samples: 1,
            ..lit
        };
        if for_sun { shadow } else { lit }.build(&self.device)
    }

    fn flat(&self, layer: Layer) -> RenderPipeline {
        let over = Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING);
        let on_screen = Recipe {
            module: &self.sprites,
            layout: &self.unlit,
            buffers: QUAD_BUFFERS,
            cull_mode: None,
            vertex: "place_on_screen",
            fragment: Some("fill"),
            color: Some((self.format, over)),
            depth: Some((DEPTH_FORMAT, CompareFunction::Always)),
            opaque: false,
            samples: self.samples(),
        };
        let recipe = match layer {
            Layer::OnScreen => on_screen,
            Layer::InWorld => {
                let depth = Some((DEPTH_FORMAT, CompareFunction::Less));
                Recipe { vertex: "place_in_world", depth, ..on_screen }
            }
            Layer::Sight => {
                let color = Some((MASK_FORMAT, over));
                Recipe { vertex: "place_in_fog", color, depth: None, samples: 1, ..on_screen }
            }
            Layer::Triangles => {
                let (vertex, fragment) = ("place_corner", Some("fill_triangle"));
                Recipe { buffers: TRIANGLE_BUFFERS, vertex, fragment, ..on_screen }
            }
        };
        recipe.build(&self.device)
    }
}

impl Recipe<'_> {
    fn build(self, device: &Device) -> RenderPipeline {
        let target = self.color.map(|(format, blend)| {
            Some(wgpu::ColorTargetState { format, blend, write_mask: wgpu::ColorWrites::ALL })
        });
        device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(self.vertex),
            layout: Some(self.layout),
            vertex: wgpu::VertexState {
                module: self.module,
                entry_point: Some(self.vertex),
                compilation_options: Default::default(),
                buffers: self.buffers,
            },
            fragment: self.fragment.map(|entry_point| wgpu::FragmentState {
                module: self.module,
                entry_point: Some(entry_point),
                compilation_options: Default::default(),
                targets: target.as_slice(),
            }),
            primitive: wgpu::PrimitiveState { cull_mode: self.cull_mode, ..Default::default() },
            depth_stencil: self.depth.map(|(format, compare)| wgpu::DepthStencilState {
                format,
                depth_write_enabled: Some(self.opaque),
                depth_compare: Some(compare),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: wgpu::MultisampleState { count: self.samples, ..Default::default() },
            multiview_mask: None,
            cache: None,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_shaders_of_cut_outs_discard() {
        let discards =
            [GLOBALS, MESHES, SPRITES, CUT_OUTS].map(|source| source.contains("discard"));
        assert_eq!(discards, [false, false, false, true]);
    }
}
