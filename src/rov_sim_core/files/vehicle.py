"""Files of kind `vehicle`."""

from collections.abc import Iterator
from typing import Annotated, ClassVar, Literal, Self, TypeVar

import numpy as np
from pydantic import Field, ValidatorFunctionWrapHandler, model_validator

from rov_sim_core import frames
from rov_sim_core.arrays import Array
from rov_sim_core.files.arm import Arm, Joint
from rov_sim_core.files.document import Document
from rov_sim_core.files.fields import (
    NO_MATRIX,
    ORIGIN,
    Block,
    Color,
    FieldError,
    Label,
    Matrix3,
    Matrix6,
    NonNegative,
    Place,
    Positive,
    Size,
    Vector,
    refuse_repeats,
    square,
    triple,
)
from rov_sim_core.files.thruster import Thruster

AnyBlock = TypeVar("AnyBlock", bound=Block)


class Handling(Block):
    """How fast full stick moves an autopilot's set point."""

    turn_rate_deg_s: Positive = 30.0
    """With auto heading on."""
    climb_rate_m_s: Positive = 0.5
    """With auto depth on."""


class Vehicle(Document):
    """A hull described by its coefficients, with its thrusters and arms."""

    KIND: ClassVar[str] = "vehicle"

    kind: Literal["vehicle"] = "vehicle"
    """What the file describes."""
    name: Label = "vehicle"
    """The model's name."""
    description: str = ""
    """One line, for `rov-sim list`."""
    frame: Literal["flu", "frd"] = "flu"
    """The body frame of every vector and matrix in this file."""
    size_m: Size = (0.5, 0.4, 0.3)
    """Length, width and height of the box round the origin that collides, and that is drawn."""
    look: Literal["rov", "tms"] = "rov"
    """How it is drawn."""
    color: Color = (0.98, 0.76, 0.05)
    """Of the float block: red, green and blue."""
    mass_kg: Positive
    """In air, without the arms."""
    inertia_kg_m2: Matrix3
    """About the center of gravity."""
    center_of_gravity_m: Vector = ORIGIN
    """Where the weight acts."""
    volume_m3: NonNegative
    """Water displaced, without the arms."""
    center_of_buoyancy_m: Vector = ORIGIN
    """Where the buoyancy acts."""
    added_mass: Matrix6 = NO_MATRIX
    """About the origin, in the order u v w p q r. Its symmetric part is used."""
    linear_drag: Matrix6 = NO_MATRIX
    """D in the force -D nu, with nu relative to the water."""
    quadratic_drag: Matrix6 = NO_MATRIX
    """D in the force -D (nu |nu|), taken element by element."""
    thrusters: Annotated[tuple[Thruster, ...], Field(max_length=32)] = ()
    """In the order of `thrusters/cmd`."""
    arms: Annotated[tuple[Arm, ...], Field(max_length=4)] = ()
    """Its manipulators."""
    handling: Handling = Handling()
    """Rates under the autopilots."""

    @property
    def joints(self) -> dict[str, Joint]:
        return {name: joint for arm in self.arms for name, joint in zip(arm.joint_names, arm.joints, strict=True)}

    @property
    def total_mass_kg(self) -> float:
        return self.mass_kg + sum(joint.link.mass_kg for joint in self.joints.values())

    @property
    def total_volume_m3(self) -> float:
        return self.volume_m3 + sum(joint.link.volume_m3 for joint in self.joints.values())

    @property
    def inertia(self) -> Array:
        return _symmetric(np.array(self.inertia_kg_m2))

    @property
    def added_mass_matrix(self) -> Array:
        return _symmetric(np.array(self.added_mass))

    @property
    def mass_matrix(self) -> Array:
        """The hull's rigid and added mass, about the origin."""
        mass, lever = self.mass_kg, frames.cross_matrix(self.center_of_gravity_m)
        rigid = np.block([[mass * np.eye(3), -mass * lever], [mass * lever, self.inertia - mass * lever @ lever]])
        return rigid + self.added_mass_matrix

    @model_validator(mode="after")
    def _check(self) -> Self:
        refuse_repeats((thruster.name for thruster in self.thrusters), "thrusters", "name")
        refuse_repeats((thruster.address for thruster in self.thrusters), "thrusters", "address")
        refuse_repeats((arm.name for arm in self.arms), "arms", "name")
        if len(self.joints) != sum(len(arm.joints) for arm in self.arms):
            raise FieldError("two joints get the same `<arm>_<joint>` name. Rename one", "arms")
        if self.mass_kg < 1e-3:
            raise FieldError("must be at least 0.001", "mass_kg")
        if np.linalg.eigvalsh(self.inertia)[0] < 1e-9:
            raise FieldError("not positive definite. Every principal moment must be above 0", "inertia_kg_m2")
        if np.linalg.eigvalsh(self.mass_matrix)[0] <= 0:
            raise FieldError(
                "with this, the total mass matrix is not positive definite. "
                "Check the size and sign of the terms off the diagonal",
                "added_mass",
            )
        return self

    @model_validator(mode="wrap")
    @classmethod
    def _convert_to_flu(cls, data: object, validate: ValidatorFunctionWrapHandler) -> "Vehicle":
        vehicle: Vehicle = validate(data)
        if vehicle.frame == "flu":
            return vehicle
        mount = ("position_m", "rpy_deg")
        arms = tuple(
            _flipped(arm, *mount, joints=tuple(_flipped(joint, "axis", *mount) for joint in arm.joints))
            for arm in vehicle.arms
        )
        return _flipped(
            vehicle,
            *("center_of_gravity_m", "center_of_buoyancy_m", "inertia_kg_m2"),
            *("added_mass", "linear_drag", "quadratic_drag"),
            thrusters=tuple(_flipped(thruster, "position_m", "direction") for thruster in vehicle.thrusters),
            arms=arms,
            frame="flu",
        )

    def _doubts(self) -> Iterator[tuple[Place, str]]:
        least, middle, most = np.linalg.eigvalsh(self.inertia)
        if most > 1.001 * (least + middle):
            yield ("inertia_kg_m2",), "no solid has one moment above the sum of the other two. Check the values"
        added = np.array(self.added_mass)
        if np.abs(added - added.T).max() > 0.05 * np.abs(added).max():
            yield ("added_mass",), "far from symmetric; its symmetric part is used. Check for a mistyped term"
        reach_m = 3 * max(self.size_m)
        for index, thruster in enumerate(self.thrusters):
            if np.linalg.norm(thruster.position_m) > reach_m:
                yield ("thrusters", index, "position_m"), "far outside the hull. Check its unit, and size_m"
            if thruster.propeller and thruster.propeller.diameter_m > reach_m:
                yield ("thrusters", index, "propeller", "diameter_m"), "far larger than the hull. Check its unit"
        if self.center_of_buoyancy_m[2] < self.center_of_gravity_m[2]:
            yield ("center_of_buoyancy_m",), "below the center of gravity, so the vehicle will capsize. Check `frame`"


def _symmetric(matrix: Array) -> Array:
    return (matrix + matrix.T) / 2


def _flipped(block: AnyBlock, *keys: str, **replaced: object) -> AnyBlock:
    for key in keys:
        if (value := getattr(block, key)) is not None:
            flipped = frames.flip_frd(value)
            replaced[key] = triple(flipped) if flipped.ndim == 1 else square(flipped)
    return block.model_copy(update=replaced)
