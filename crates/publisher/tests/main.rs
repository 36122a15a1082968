mod markdown;
mod morning;
