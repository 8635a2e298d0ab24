"""The `[files]` section of balcao.toml."""

from pydantic import BaseModel, ConfigDict, Field


class FileSettings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    vision_model: str = Field(
        default="", description="A model of the [model] server that reads photos and handwriting."
    )
    ocr: bool = Field(
        default=True, description="Read printed pictures here, if the [ocr] extra is installed."
    )
    max_megabytes: float = Field(default=10, gt=0, le=100, description="Larger files are refused.")
    max_pages: int = Field(default=5, ge=1, le=50, description="Longer PDFs are refused.")
    timeout_seconds: float = Field(
        default=60, gt=0, le=600, description="How long one file may take to read."
    )
