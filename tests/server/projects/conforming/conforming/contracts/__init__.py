from pydantic import BaseModel


class Prompt(BaseModel):
    prompt: str


class Message(BaseModel):
    message: str
