mod models;
mod sources;
