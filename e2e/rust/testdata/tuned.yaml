# The crate of KubeRay's CRDs under every option that changes types.
version: 1
rust:
  builtinTypes: [Container, core::v1::Toleration]
  derive: [RayCluster=Eq, RayCluster=Hash, Ord]
  names:
    RayCluster.spec.headGroupSpec: Head
    v1::RayJob: Job
