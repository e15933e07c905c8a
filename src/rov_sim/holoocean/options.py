"""The `configuration` block of each of HoloOcean's sensors."""

from typing import Annotated, Any

import numpy as np
from pydantic import Field

from rov_sim_core.arrays import Array
from rov_sim_core.fields import Block, Count, FieldError, NonNegative, Number, Positive, Vector
from rov_sim_files.imaging import Pixels

Spread = NonNegative | list[NonNegative] | list[list[Number]] | None


class NoOptions(Block):
    def noise(self, prefix: str, size: int) -> Array:
        """A matrix that turns standard normal numbers into the noise that `<prefix>Sigma` or `<prefix>Cov` asks for."""
        sigma, covariance = (getattr(self, prefix + suffix) for suffix in ("Sigma", "Cov"))
        key = prefix + ("Cov" if sigma is None else "Sigma")
        if sigma is not None and covariance is not None:
            raise FieldError(f"give either {key} or {prefix}Cov, not both", key)
        try:
            given = np.array((covariance or 0.0) if sigma is None else sigma, float)
            matrix = given.reshape(size, size) if given.ndim == 2 else np.diag(np.broadcast_to(given, size))
        except ValueError:
            raise FieldError(f"give one number, {size}, or {size} rows of {size}", key) from None
        if sigma is not None:
            return matrix
        variances, directions = np.linalg.eigh(matrix)
        if variances.min() < -1e-12 or not np.allclose(matrix, matrix.T):
            raise FieldError("a covariance must be symmetric and positive", key)
        return directions * np.sqrt(variances.clip(0))


class Noisy(NoOptions):
    Sigma: Spread = None
    Cov: Spread = None


class Gps(Noisy):
    Depth: Number = 2.0
    DepthSigma: Spread = None
    DepthCov: Spread = None


class Magnetometer(Noisy):
    MagneticVector: Vector = (1.0, 0.0, 0.0)


class Dynamics(NoOptions):
    UseCOM: bool = True
    UseRPY: bool = True


class Imu(NoOptions):
    AccelSigma: Spread = None
    AccelCov: Spread = None
    AngVelSigma: Spread = None
    AngVelCov: Spread = None
    AccelBiasSigma: Spread = None
    AccelBiasCov: Spread = None
    AngVelBiasSigma: Spread = None
    AngVelBiasCov: Spread = None
    ReturnBias: bool = False


class Dvl(NoOptions):
    Elevation: Annotated[Number, Field(ge=1, le=89)] = 22.5
    DebugLines: bool = False
    VelSigma: Spread = None
    VelCov: Spread = None
    ReturnRange: bool = True
    MaxRange: Positive = 20.0
    RangeSigma: Spread = None
    RangeCov: Spread = None


class RangeFinder(NoOptions):
    LaserMaxDistance: Positive = 10.0
    LaserCount: Annotated[Count, Field(ge=1, le=4096)] = 1
    LaserAngle: Number = 0.0
    LaserDebug: bool = False


class Camera(NoOptions):
    CaptureWidth: Pixels = 256
    CaptureHeight: Pixels = 256
    FovAngle: Annotated[Number, Field(ge=1, le=150)] = 90.0


class Sonar(NoOptions):
    Azimuth: Annotated[Number, Field(ge=1, le=360)] = 120.0
    Elevation: Annotated[Number, Field(ge=0.1, le=90)] = 20.0
    RangeMin: NonNegative = 0.1
    RangeMax: Annotated[Positive, Field(le=12_000)] = 10.0
    RangeBins: Annotated[Count, Field(ge=1, le=2048)] = 512
    AzimuthBins: Annotated[Count, Field(ge=2, le=1024)] = 512
    AddSigma: NonNegative = 0.0
    MultSigma: NonNegative = 0.0
    MultiPath: bool = False
    # These draw or tune its octree.
    InitOctreeRange: Any = None
    ViewRegion: Any = None
    ViewOctree: Any = None
    ShowWarning: Any = None
