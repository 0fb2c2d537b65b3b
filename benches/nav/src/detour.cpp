// Detour's side of each case, written the way its demo does it. The loops are here so that no
// call across languages is timed. Each returns a count that the caller checks against ours.

#include <cstdint>
#include <cstring>

#include "DetourNavMesh.h"
#include "DetourNavMeshQuery.h"

namespace {
constexpr int kMaxPolygons = 256;
constexpr float kLookUp[3] = {2, 4, 2};
}  // namespace

struct Detour {
  dtNavMesh mesh;
  dtNavMeshQuery query;
  dtQueryFilter filter;
  dtPolyRef base;
};

// For `nearest`, `from` is the point and `to` the box's half size.
struct Query {
  float from[3];
  float to[3];
  uint32_t polygon;
};

extern "C" {

Detour* detour_open(const unsigned char* tile, int size) {
  auto* data = static_cast<unsigned char*>(dtAlloc(size, DT_ALLOC_PERM));
  std::memcpy(data, tile, size);
  auto* detour = new Detour;
  if (dtStatusFailed(detour->mesh.init(data, size, DT_TILE_FREE_DATA)) ||
      dtStatusFailed(detour->query.init(&detour->mesh, 2048))) {
    delete detour;
    return nullptr;
  }
  const dtNavMesh& mesh = detour->mesh;
  detour->base = mesh.getPolyRefBase(mesh.getTile(0));
  return detour;
}

void detour_close(Detour* detour) { delete detour; }

size_t detour_nearest(const Detour* detour, const Query* queries, size_t count) {
  size_t found = 0;
  for (const Query* it = queries; it != queries + count; ++it) {
    dtPolyRef polygon = 0;
    float point[3];
    detour->query.findNearestPoly(it->from, it->to, &detour->filter, &polygon, point);
    found += polygon != 0;
  }
  return found;
}

size_t detour_raycast(const Detour* detour, const Query* queries, size_t count) {
  size_t hits = 0;
  for (const Query* it = queries; it != queries + count; ++it) {
    dtPolyRef visited[kMaxPolygons];
    dtRaycastHit hit = {};
    hit.path = visited;
    hit.maxPath = kMaxPolygons;
    detour->query.raycast(detour->base | it->polygon, it->from, it->to, &detour->filter, 0, &hit);
    hits += hit.t <= 1;
  }
  return hits;
}

size_t detour_step(const Detour* detour, const Query* queries, size_t count) {
  size_t free = 0;
  for (const Query* it = queries; it != queries + count; ++it) {
    dtPolyRef visited[16];
    int visits = 0;
    float end[3];
    detour->query.moveAlongSurface(detour->base | it->polygon, it->from, it->to, &detour->filter,
                                   end, visited, &visits, 16);
    free += end[0] == it->to[0] && end[2] == it->to[2];
  }
  return free;
}

size_t detour_path(const Detour* detour, const Query* queries, size_t count) {
  size_t complete = 0;
  for (const Query* it = queries; it != queries + count; ++it) {
    dtPolyRef first = 0, last = 0, corridor[kMaxPolygons];
    float from[3], to[3], corners[3 * kMaxPolygons];
    int length = 0, turns = 0;
    detour->query.findNearestPoly(it->from, kLookUp, &detour->filter, &first, from);
    detour->query.findNearestPoly(it->to, kLookUp, &detour->filter, &last, to);
    detour->query.findPath(first, last, from, to, &detour->filter, corridor, &length, kMaxPolygons);
    if (length > 0) {
      detour->query.findStraightPath(from, to, corridor, length, corners, nullptr, nullptr, &turns,
                                     kMaxPolygons);
      complete += corridor[length - 1] == last;
    }
  }
  return complete;
}
}
