//! Bytes stored once, compressed, under their hash.

use std::io::{Read, Write};

use domain::evidence::Hash;
use flate2::{Compression, read::ZlibDecoder, write::ZlibEncoder};
use rusqlite::Connection;
use serde::{Serialize, de::DeserializeOwned};

use crate::error::Fault;

pub(crate) fn put(connection: &Connection, bytes: &[u8]) -> Result<String, Fault> {
    let Hash(hash) = Hash::of(&[bytes]);
    if !connection.prepare_cached("SELECT 1 FROM blobs WHERE hash = ?1")?.exists([&hash])? {
        let mut encoder = ZlibEncoder::new(Vec::new(), Compression::new(2));
        encoder.write_all(bytes)?;
        connection.prepare_cached("INSERT INTO blobs VALUES (?1, ?2)")?.execute((&hash, encoder.finish()?))?;
    }
    Ok(hash)
}

pub(crate) fn get(connection: &Connection, hash: &str) -> Result<Vec<u8>, Fault> {
    let mut statement = connection.prepare_cached("SELECT bytes FROM blobs WHERE hash = ?1")?;
    let packed: Vec<u8> = statement.query_row([hash], |row| row.get(0))?;
    let mut bytes = Vec::new();
    ZlibDecoder::new(&packed[..]).read_to_end(&mut bytes)?;
    Ok(bytes)
}

pub(crate) fn get_text(connection: &Connection, hash: &str) -> Result<String, Fault> {
    Ok(String::from_utf8_lossy(&get(connection, hash)?).into_owned())
}

pub(crate) fn put_json(connection: &Connection, value: &impl Serialize) -> Result<String, Fault> {
    put(connection, &serde_json::to_vec(value)?)
}

pub(crate) fn get_json<T: DeserializeOwned>(connection: &Connection, hash: &str) -> Result<T, Fault> {
    Ok(serde_json::from_slice(&get(connection, hash)?)?)
}
