//! The five pipelines. None uses `discard`, which would defeat a phone's hidden-surface removal.

use wgpu::{
    BindGroupLayout, BindingType, BlendState, CompareFunction, Device, RenderPipeline,
    SamplerBindingType, TextureFormat, TextureSampleType, VertexBufferLayout, VertexStepMode,
    vertex_attr_array,
};

use super::batches::Instance;
use crate::figure::Sprite;
use crate::mesh::Vertex;

pub(super) const DEPTH_FORMAT: TextureFormat = TextureFormat::Depth24Plus;
pub(super) const SHADOW_FORMAT: TextureFormat = TextureFormat::Depth16Unorm;
pub(super) const MASK_FORMAT: TextureFormat = TextureFormat::R8Unorm;

const MESH_BUFFERS: &[Option<VertexBufferLayout<'_>>] = &[
    Some(VertexBufferLayout {
        array_stride: size_of::<Vertex>() as u64,
        step_mode: VertexStepMode::Vertex,
        attributes: &vertex_attr_array![0 => Float32x3, 1 => Snorm8x4, 2 => Unorm8x4],
    }),
    Some(VertexBufferLayout {
        array_stride: size_of::<Instance>() as u64,
        step_mode: VertexStepMode::Instance,
        attributes: &vertex_attr_array![
            3 => Float32x4, 4 => Float32x4, 5 => Float32x4, 6 => Unorm8x4, 7 => Unorm8x4
        ],
    }),
];

const SPRITE_BUFFERS: &[Option<VertexBufferLayout<'_>>] = &[Some(VertexBufferLayout {
    array_stride: size_of::<Sprite>() as u64,
    step_mode: VertexStepMode::Vertex,
    attributes: &vertex_attr_array![
        0 => Float32x4, 1 => Float32x4, 2 => Float32x4, 3 => Float32x4, 4 => Float32x4,
        5 => Unorm8x4, 6 => Unorm8x4
    ],
})];

pub(super) struct Pipelines {
    /// The globals, the glyph atlas and a sampler.
    pub(super) common: BindGroupLayout,
    /// What the first two passes draw for the third: shadows and fog.
    pub(super) lighting: BindGroupLayout,
    pub(super) shadow: RenderPipeline,
    pub(super) sight: RenderPipeline,
    pub(super) lit: RenderPipeline,
    pub(super) in_world: RenderPipeline,
    pub(super) on_screen: RenderPipeline,
}

/// What differs between pipelines.
#[derive(Clone, Copy)]
struct Recipe<'a> {
    module: &'a wgpu::ShaderModule,
    groups: &'a [Option<&'a BindGroupLayout>],
    buffers: &'a [Option<VertexBufferLayout<'a>>],
    primitive: wgpu::PrimitiveState,
    vertex: &'a str,
    fragment: Option<(&'a str, TextureFormat, Option<BlendState>)>,
    depth: Option<(TextureFormat, CompareFunction)>,
    opaque: bool,
    samples: u32,
}

impl Pipelines {
    pub(super) fn new(
        device: &Device,
        format: TextureFormat,
        samples: u32,
        soft_shadows: bool,
    ) -> Self {
        let image = |sample_type| BindingType::Texture {
            sample_type,
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled: false,
        };
        let mask = image(TextureSampleType::Float { filterable: true });
        let uniform = BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: false,
            min_binding_size: None,
        };
        let common = group_layout(
            device,
            [uniform, mask, BindingType::Sampler(SamplerBindingType::Filtering)],
        );
        let compare = BindingType::Sampler(SamplerBindingType::Comparison);
        let lighting = group_layout(device, [image(TextureSampleType::Depth), compare, mask]);

        let shader = |source: &str| {
            let source =
                wgpu::ShaderSource::Wgsl([include_str!("globals.wgsl"), source].concat().into());
            device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source })
        };
        let lit = Recipe {
            module: &shader(include_str!("meshes.wgsl")),
            groups: &[Some(&common), Some(&lighting)],
            buffers: MESH_BUFFERS,
            primitive: wgpu::PrimitiveState {
                cull_mode: Some(wgpu::Face::Back),
                ..Default::default()
            },
            vertex: "place",
            fragment: Some((if soft_shadows { "shade_soft" } else { "shade_hard" }, format, None)),
            depth: Some((DEPTH_FORMAT, CompareFunction::Less)),
            opaque: true,
            samples,
        };
        let shadow = Recipe {
            groups: &[Some(&common)],
            vertex: "place_for_sun",
            fragment: None,
            depth: Some((SHADOW_FORMAT, CompareFunction::Less)),
            samples: 1,
            ..lit
        };
        let over = Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING);
        let in_world = Recipe {
            module: &shader(include_str!("sprites.wgsl")),
            groups: &[Some(&common)],
            buffers: SPRITE_BUFFERS,
            primitive: wgpu::PrimitiveState::default(),
            vertex: "place_in_world",
            fragment: Some(("fill", format, over)),
            opaque: false,
            ..lit
        };
        let on_screen = Recipe {
            vertex: "place_on_screen",
            depth: Some((DEPTH_FORMAT, CompareFunction::Always)),
            ..in_world
        };
        let sight = Recipe {
            vertex: "place_in_fog",
            fragment: Some(("fill", MASK_FORMAT, over)),
            depth: None,
            samples: 1,
            ..in_world
        };
        let [shadow, sight, lit, in_world, on_screen] =
            [shadow, sight, lit, in_world, on_screen].map(|recipe| recipe.build(device));
        Self { common, lighting, shadow, sight, lit, in_world, on_screen }
    }
}

fn group_layout(device: &Device, types: [BindingType; 3]) -> BindGroupLayout {
    let entries: [_; 3] = core::array::from_fn(|index| wgpu::BindGroupLayoutEntry {
        binding: index as u32,
        visibility: wgpu::ShaderStages::VERTEX_FRAGMENT,
        ty: types[index],
        count: None,
    });
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
        label: None,
        entries: &entries,
    })
}

impl Recipe<'_> {
    fn build(self, device: &Device) -> RenderPipeline {
        let layout = wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: self.groups,
            ..Default::default()
        };
        let targets = [self.fragment.map(|(_, format, blend)| wgpu::ColorTargetState {
            format,
            blend,
            write_mask: wgpu::ColorWrites::ALL,
        })];
        device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(self.vertex),
            layout: Some(&device.create_pipeline_layout(&layout)),
            vertex: wgpu::VertexState {
                module: self.module,
                entry_point: Some(self.vertex),
                compilation_options: Default::default(),
                buffers: self.buffers,
            },
            fragment: self.fragment.map(|(entry_point, ..)| wgpu::FragmentState {
                module: self.module,
                entry_point: Some(entry_point),
                compilation_options: Default::default(),
                targets: &targets,
            }),
            primitive: self.primitive,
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
