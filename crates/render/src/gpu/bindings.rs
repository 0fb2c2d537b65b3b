//! What the shaders read, in the three groups that `globals.wgsl` and `meshes.wgsl` declare.

use glam::{UVec2, uvec2};
use wgpu::{
    AddressMode, BindGroup, BindGroupLayout, BindingResource, BindingType, Device,
    SamplerBindingType, TextureFormat, TextureSampleType, TextureUsages, TextureView,
};

use super::batches::JOINTS_PER_ROW;
use super::globals::{FOG_TEXELS, Globals};
use super::pipelines::{COLOR_FORMAT, MASK_FORMAT, SHADOW_FORMAT};
use super::resources::{Stream, texture};
use crate::text::ATLAS_TEXELS;

pub(super) struct Bindings {
    /// Of `common`, of an image, and of `lighting`.
    pub(super) layouts: [BindGroupLayout; 3],
    pub(super) common: BindGroup,
    pub(super) no_image: BindGroup,
    /// What the first two passes draw for the third: shadows and fog.
    pub(super) lighting: BindGroup,
    pub(super) globals: wgpu::Buffer,
    pub(super) glyph_map: TextureView,
    /// Three texels for each joint of each posed instance. WebGL2 has no storage buffers.
    pub(super) joint_map: TextureView,
    pub(super) shadow_map: TextureView,
    pub(super) fog_map: TextureView,
    /// One that clamps, and one that repeats.
    samplers: [wgpu::Sampler; 2],
}

impl Bindings {
    pub(super) fn new(device: &Device, shadow_texels: u32) -> Self {
        let map = |size, format, usage| {
            texture(device, size, format, 1, TextureUsages::TEXTURE_BINDING | usage)
                .create_view(&Default::default())
        };
        let (drawn, written) = (TextureUsages::RENDER_ATTACHMENT, TextureUsages::COPY_DST);
        let shadow_map = map(UVec2::splat(shadow_texels), SHADOW_FORMAT, drawn);
        let fog_map = map(UVec2::splat(FOG_TEXELS), MASK_FORMAT, drawn);
        let glyph_map = map(UVec2::splat(ATLAS_TEXELS), MASK_FORMAT, written);
        let joint_map =
            map(uvec2(3, 1) * JOINTS_PER_ROW as u32, TextureFormat::Rgba32Float, written);
        let blank = map(UVec2::ONE, COLOR_FORMAT, written);
        let globals =
            Stream::new(device, wgpu::BufferUsages::UNIFORM, size_of::<Globals>() as u64).0;

        let make_sampler = |edge, compare| {
            device.create_sampler(&wgpu::SamplerDescriptor {
                address_mode_u: edge,
                address_mode_v: edge,
                mag_filter: wgpu::FilterMode::Linear,
                min_filter: wgpu::FilterMode::Linear,
                compare,
                ..Default::default()
            })
        };
        let samplers =
            [AddressMode::ClampToEdge, AddressMode::Repeat].map(|it| make_sampler(it, None));
        let comparing =
            make_sampler(AddressMode::ClampToEdge, Some(wgpu::CompareFunction::LessEqual));

        let layouts = layouts(device);
        let (view, sampler) = (BindingResource::TextureView, BindingResource::Sampler);
        let common = [
            globals.as_entire_binding(),
            view(&glyph_map),
            sampler(&samplers[0]),
            view(&joint_map),
        ];
        let lighting = [view(&shadow_map), sampler(&comparing), view(&fog_map)];
        Self {
            common: group(device, &layouts[0], common),
            no_image: group(device, &layouts[1], [view(&blank), sampler(&samplers[0])]),
            lighting: group(device, &layouts[2], lighting),
            layouts,
            globals,
            glyph_map,
            joint_map,
            shadow_map,
            fog_map,
            samplers,
        }
    }

    /// One that clamps, and one that repeats.
    pub(super) fn image_groups(&self, device: &Device, image: &TextureView) -> [BindGroup; 2] {
        self.samplers.each_ref().map(|sampler| {
            let resources =
                [BindingResource::TextureView(image), BindingResource::Sampler(sampler)];
            group(device, &self.layouts[1], resources)
        })
    }
}

fn layouts(device: &Device) -> [BindGroupLayout; 3] {
    let image = |sample_type| BindingType::Texture {
        sample_type,
        view_dimension: wgpu::TextureViewDimension::D2,
        multisampled: false,
    };
    let [smooth, exact] =
        [true, false].map(|filterable| image(TextureSampleType::Float { filterable }));
    let uniform = BindingType::Buffer {
        ty: wgpu::BufferBindingType::Uniform,
        has_dynamic_offset: false,
        min_binding_size: None,
    };
    let [filter, compare] =
        [SamplerBindingType::Filtering, SamplerBindingType::Comparison].map(BindingType::Sampler);
    let groups: [&[BindingType]; 3] = [
        &[uniform, smooth, filter, exact],
        &[smooth, filter],
        &[image(TextureSampleType::Depth), compare, smooth],
    ];
    groups.map(|types| {
        let visibility = wgpu::ShaderStages::VERTEX_FRAGMENT;
        let entry =
            |(binding, &ty)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
        let entries = &(0..).zip(types).map(entry).collect::<Vec<_>>();
        device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries })
    })
}

fn group<const N: usize>(
    device: &Device,
    layout: &BindGroupLayout,
    resources: [BindingResource<'_>; N],
) -> BindGroup {
    let entry = |(binding, resource)| wgpu::BindGroupEntry { binding, resource };
    let entries = &(0..).zip(resources).map(entry).collect::<Vec<_>>();
    device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries })
}
