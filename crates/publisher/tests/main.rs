mod channels;
mod markdown;
mod morning;
