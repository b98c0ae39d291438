#include <embree3/rtcore.h>

#include <cmath>

#include "query_peers.hpp"

namespace carom::benchmarks {

EmbreeScene::EmbreeScene(std::span<const BallRecord> balls) {
  static RTCDevice device = rtcNewDevice("threads=1");
  RTCScene scene = rtcNewScene(device);
  RTCGeometry points = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_SPHERE_POINT);
  auto* numbers = static_cast<float*>(rtcSetNewGeometryBuffer(
      points, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT4, 4 * sizeof(float), balls.size()));
  for (const BallRecord& ball : balls) {
    for (const double number : ball) *numbers++ = static_cast<float>(number);
  }
  rtcCommitGeometry(points);
  rtcAttachGeometry(scene, points);
  rtcReleaseGeometry(points);
  rtcCommitScene(scene);
  scene_ = scene;
}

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
