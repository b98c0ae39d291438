#include <embree3/rtcore.h>

#include <cmath>
#include <numeric>

#include "peers/query_peers.hpp"

namespace carom::benchmarks {
namespace {

/// `fill(geometry)` gives it its buffers.
template <class Fill>
RTCScene scene_of_one(RTCGeometryType type, const Fill& fill) {
  static RTCDevice device = rtcNewDevice("threads=1");
  RTCScene scene = rtcNewScene(device);
  RTCGeometry geometry = rtcNewGeometry(device, type);
  fill(geometry);
  rtcCommitGeometry(geometry);
  rtcAttachGeometry(scene, geometry);
  rtcReleaseGeometry(geometry);
  rtcCommitScene(scene);
  return scene;
}

template <class Number>
Number* new_buffer(RTCGeometry geometry, RTCBufferType type, RTCFormat format, std::size_t width,
                   std::size_t rows) {
  return static_cast<Number*>(
      rtcSetNewGeometryBuffer(geometry, type, 0, format, width * sizeof(Number), rows));
}

}  // namespace

EmbreeScene::EmbreeScene(std::span<const BallRecord> balls)
    : scene_(scene_of_one(RTC_GEOMETRY_TYPE_SPHERE_POINT, [&](RTCGeometry points) {
        auto* numbers = new_buffer<float>(points, RTC_BUFFER_TYPE_VERTEX, RTC_FORMAT_FLOAT4, 4, balls.size());
        for (const BallRecord& ball : balls) {
          for (const double number : ball) *numbers++ = static_cast<float>(number);
        }
      })) {}

EmbreeScene::EmbreeScene(std::span<const Triangle> triangles)
    : scene_(scene_of_one(RTC_GEOMETRY_TYPE_TRIANGLE, [&](RTCGeometry mesh) {
        const std::size_t corners = 3 * triangles.size();
        auto* numbers = new_buffer<float>(mesh, RTC_BUFFER_TYPE_VERTEX, RTC_FORMAT_FLOAT3, 3, corners);
        for (std::size_t k = 0; k < 3 * corners; ++k)
          numbers[k] = static_cast<float>(triangles[k / 9][k / 3 % 3][k % 3]);
        auto* indices =
            new_buffer<unsigned>(mesh, RTC_BUFFER_TYPE_INDEX, RTC_FORMAT_UINT3, 3, triangles.size());
        std::iota(indices, indices + corners, 0U);
      })) {}

EmbreeScene::~EmbreeScene() { rtcReleaseScene(static_cast<RTCScene>(scene_)); }

void EmbreeScene::first_hits(std::span<const Ray> rays, Row* rows, float* times) const {
  for (const Ray& ray : rays) {
    RTCRayHit query{};
    query.ray.org_x = static_cast<float>(ray.origin.x);
    query.ray.org_y = static_cast<float>(ray.origin.y);
    query.ray.org_z = static_cast<float>(ray.origin.z);
    query.ray.dir_x = static_cast<float>(ray.direction.x);
    query.ray.dir_y = static_cast<float>(ray.direction.y);
    query.ray.dir_z = static_cast<float>(ray.direction.z);
    query.ray.tfar = HUGE_VALF;
    query.ray.mask = ~0U;
    query.hit.geomID = RTC_INVALID_GEOMETRY_ID;
    RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    rtcIntersect1(static_cast<RTCScene>(scene_), &context, &query);
    *rows++ = query.hit.primID;
    *times++ = query.ray.tfar;
  }
}

}  // namespace carom::benchmarks
