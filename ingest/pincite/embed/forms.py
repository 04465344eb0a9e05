"""The forms that a converted model can take, fastest first. The first to pass the check is kept."""

from msgspec import Struct


class Form(Struct, frozen=True):
    name: str
    int8_weights: bool
    precision: str
    # How many activations share a scale when they are rounded to int8 on the fly. With 0 they are not rounded.
    group_size: int

    @property
    def file_name(self) -> str:
        return f"{self.name}.blob"

    @property
    def settings(self) -> dict[str, object]:
        """OpenVINO needs these to compile the model, and again to load it."""
        return {"INFERENCE_PRECISION_HINT": self.precision, "DYNAMIC_QUANTIZATION_GROUP_SIZE": self.group_size}


# Groups of 128 are a little faster and pass the check, but fall below its floor on some real texts.
FORMS = (
    Form("int8-bfloat16", int8_weights=True, precision="bf16", group_size=64),
    Form("int8", int8_weights=True, precision="f32", group_size=64),
    Form("int8-fine", int8_weights=True, precision="f32", group_size=32),
    Form("bfloat16", int8_weights=False, precision="bf16", group_size=0),
    Form("float32", int8_weights=False, precision="f32", group_size=0),
)
